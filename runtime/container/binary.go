package container

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"mcpdesk/assets"
)

const moduleName = "mcpdesk"

// source is where an image's binary comes from: a file, or else a checkout to build.
type source struct {
	file, arch string
	// stamp changes whenever the binary would, and is known without building it.
	stamp string
}

func findSource(program, arch string) (source, error) {
	program, err := filepath.EvalSymlinks(program)
	if err != nil {
		return source{}, err
	}
	file := findStaticBuild(program, arch)
	stamp, err := stampOf(cmp.Or(file, program))
	return source{file: file, arch: arch, stamp: stamp}, err
}

// findStaticBuild prefers the running program, then a build beside it. It is empty if there is none.
func findStaticBuild(program, arch string) string {
	folder := filepath.Dir(program)
	candidates := append([]string{program}, buildsIn(folder)...)
	if filepath.Base(folder) == "MacOS" { // a Mac app may have only signed code there
		candidates = append(candidates, buildsIn(filepath.Join(folder, "..", "Resources"))...)
	}
	for _, path := range candidates {
		if isStaticBuild(path, arch) {
			return path
		}
	}
	return ""
}

// buildsIn lists the files that are named like a build of ours.
func buildsIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed offers none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), moduleName) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// isStaticBuild reports whether a file is this very program, built without cgo for Linux on arch.
func isStaticBuild(path, arch string) bool {
	info, err := buildinfo.ReadFile(path)
	if err != nil || info.Path != moduleName {
		return false
	}
	theirs, ours := assets.BuildOf(info), assets.ThisBuild()
	mayBeSameCommit := theirs.Commit == ours.Commit || theirs.Commit == "" || ours.Commit == ""
	return mayBeSameCommit && theirs.OS == "linux" && theirs.Arch == arch && !theirs.HasWindow
}

func stampOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		return "", err
	}
	return fmt.Sprintf("%.16x", digest.Sum(nil)), nil
}

// binary reads or builds the binary, without its debugging information.
func (s source) binary(ctx context.Context, program string, progress func(string)) ([]byte, error) {
	if s.file != "" {
		return readStripped(s.file)
	}
	checkout := findCheckout(program)
	if _, err := exec.LookPath("go"); err != nil || checkout == "" {
		return nil, fmt.Errorf("the image needs a static Linux build of this release for %[1]s, "+
			"and there is no checkout with Go to make one. "+
			"Make it in a checkout with `CGO_ENABLED=0 GOOS=linux GOARCH=%[1]s go build -o mcpdesk-linux-%[1]s .`, "+
			"and put it in %s", s.arch, filepath.Dir(program))
	}
	progress("Compiling the server for linux/" + s.arch)
	return compile(ctx, checkout, s.arch)
}

func compile(ctx context.Context, checkout, arch string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "mcpdesk-image")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	built := filepath.Join(folder, moduleName)
	command := exec.CommandContext(ctx, "go", "build", "-ldflags", "-s -X mcpdesk/assets.Version="+assets.Version, "-o", built, ".")
	command.Dir = checkout
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch)
	output, err := command.CombinedOutput()
	if err != nil {
		failure := fmt.Errorf("the server did not compile in %s (%w): %.1000s", checkout, err, bytes.TrimSpace(output))
		return nil, errors.Join(failure, ctx.Err())
	}
	return readStripped(built)
}

// findCheckout looks where the program was compiled and where it lies, never in the working folder, which could be anybody's.
func findCheckout(program string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	if checkout := checkoutAbove(thisFile); checkout != "" {
		return checkout
	}
	return checkoutAbove(program)
}

func checkoutAbove(path string) string {
	for filepath.IsAbs(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		goMod, _ := os.ReadFile(filepath.Join(path, "go.mod")) // most folders have none
		if words := strings.Fields(string(goMod)); len(words) > 1 && words[1] == moduleName {
			return path
		}
	}
	return ""
}

// readStripped keeps what the kernel loads of a 64-bit executable, which is about two thirds of it.
func readStripped(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if file.Class != elf.ELFCLASS64 {
		return data, nil
	}
	var end uint64
	for _, segment := range file.Progs {
		end = max(end, segment.Off+segment.Filesz)
	}
	clear(data[0x28:0x30]) // e_shoff: the table of sections is cut off
	clear(data[0x3c:0x40]) // e_shnum and e_shstrndx
	return data[:min(end, uint64(len(data)))], nil
}
