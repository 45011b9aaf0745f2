//go:build unix

package hookfile

import "syscall"

func isHardLinked(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && stat.Nlink > 1
}
