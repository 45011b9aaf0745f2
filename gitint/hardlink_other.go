//go:build !unix

package gitint

func isHardLinked(string) bool { return false }
