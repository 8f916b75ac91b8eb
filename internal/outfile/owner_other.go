//go:build !unix

package outfile

import (
	"io/fs"
	"os"
)

func inheritOwner(*os.File, fs.FileInfo) {}
