package container

import (
	"bytes"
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
	"slices"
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

// findSource prefers the running program, then a static build beside it.
func findSource(program, arch string) (source, error) {
	program, err := filepath.EvalSymlinks(program)
	if err != nil {
		return source{}, err
	}
	candidates := []string{program}
	folders := []string{filepath.Dir(program)}
	if filepath.Base(folders[0]) == "MacOS" { // a Mac app may have only signed code there
		folders = append(folders, filepath.Join(folders[0], "..", "Resources"))
	}
	for _, folder := range folders {
		neighbours, _ := os.ReadDir(folder) // a folder that cannot be listed offers none
		for _, neighbour := range neighbours {
			if strings.HasPrefix(neighbour.Name(), moduleName) {
				candidates = append(candidates, filepath.Join(folder, neighbour.Name()))
			}
		}
	}
	found, stamped := source{arch: arch}, program
	if i := slices.IndexFunc(candidates, func(path string) bool { return isStaticBuild(path, arch) }); i >= 0 {
		found.file, stamped = candidates[i], candidates[i]
	}
	file, err := os.Open(stamped)
	if err != nil {
		return source{}, err
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	found.stamp = fmt.Sprintf("%.16x", digest.Sum(nil))
	return found, err
}

// isStaticBuild reports whether a file is this very program, built without cgo for Linux on arch.
func isStaticBuild(path, arch string) bool {
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return false
	}
	theirs, ours := assets.BuildOf(info), assets.ThisBuild()
	return info.Path == moduleName && (theirs.Commit == ours.Commit || theirs.Commit == "" || ours.Commit == "") &&
		theirs.OS == "linux" && theirs.Arch == arch && !theirs.HasWindow
}

// binary reads or builds the binary, without its debugging information.
func (s source) binary(ctx context.Context, program string, progress func(string)) ([]byte, error) {
	if s.file != "" {
		return readStripped(s.file)
	}
	checkout := findCheckout(program)
	if _, err := exec.LookPath("go"); err != nil || checkout == "" {
		return nil, fmt.Errorf("the image needs a static Linux build of this release for %[1]s, and there is no checkout with Go to make one. "+
			"Make it in a checkout with `CGO_ENABLED=0 GOOS=linux GOARCH=%[1]s go build -o mcpdesk-linux-%[1]s .`, and put it in %s", s.arch, filepath.Dir(program))
	}
	progress("Compiling the server for linux/" + s.arch)
	folder, err := os.MkdirTemp("", "mcpdesk-image")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	built := filepath.Join(folder, moduleName)
	command := exec.CommandContext(ctx, "go", "build", "-ldflags", "-s -X mcpdesk/assets.Version="+assets.Version, "-o", built, ".")
	command.Dir, command.Env = checkout, append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+s.arch)
	if output, err := command.CombinedOutput(); err != nil {
		return nil, errors.Join(fmt.Errorf("the server did not compile in %s (%w): %.1000s", checkout, err, bytes.TrimSpace(output)), ctx.Err())
	}
	return readStripped(built)
}

// findCheckout looks where the program was compiled and where it lies, never in the working folder, which could be anybody's.
func findCheckout(program string) string {
	_, compiled, _, _ := runtime.Caller(0)
	for _, path := range []string{compiled, program} {
		for ; filepath.IsAbs(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
			module, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "go.mod")) // most folders have none
			if words := strings.Fields(string(module)); len(words) > 1 && words[1] == moduleName {
				return filepath.Dir(path)
			}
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
