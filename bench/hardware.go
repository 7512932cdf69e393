package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
)

// hardware describes the machine. Only Linux names its processor here.
func hardware() string {
	text := fmt.Sprintf("%d cores (%s/%s)", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); match != nil {
		return fmt.Sprintf("%s, %s", match[1], text)
	}
	return text
}
