//go:build !unix

package hookfile

func isHardLinked(string) bool { return false }
