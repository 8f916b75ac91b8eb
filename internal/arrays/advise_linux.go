package arrays

import "syscall"

// adviseHuge ignores a refusal, which leaves ordinary pages.
func adviseHuge(pages []byte) { _ = syscall.Madvise(pages, syscall.MADV_HUGEPAGE) }
