//go:build unix

package gitint

import "syscall"

func isHardLinked(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && stat.Nlink > 1
}
