//go:build unix

package outfile

import (
	"io/fs"
	"os"
	"syscall"
)

// inheritOwner does what it may: only root can give a file away, but a member can keep its group.
func inheritOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
