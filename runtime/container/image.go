package container

import (
	"archive/tar"
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// ownLabel is on our images, and so on every container made from one. We touch nothing without it.
const (
	ownLabel   = "app.mcpdesk"
	stampLabel = ownLabel + ".binary"
)

//go:embed image.Dockerfile
var recipe []byte

// BuildImage makes sure that the image holds this release of the server.
func (c Server) BuildImage(ctx context.Context, progress func(string)) error {
	_, err := c.control(ctx, func(e *engine, now Status) (Status, error) {
		_, err := c.ensureImage(ctx, e, progress)
		return now, err
	})
	return err
}

// ensureImage builds the image if it is missing or stale, and returns its stamp.
func (c Server) ensureImage(ctx context.Context, e *engine, progress func(string)) (string, error) {
	from, err := findSource(c.Program, e.arch)
	if err != nil {
		return "", err
	}
	old, err := e.ImageInspect(ctx, c.Image)
	switch {
	case errdefs.IsNotFound(err): // it is built below
	case err != nil:
		return "", e.explain(ctx, "looking for the image "+c.Image, err)
	case old.Config == nil || old.Config.Labels[ownLabel] == "":
		return "", fmt.Errorf("the name %s belongs to an image that is not ours, which was left alone: "+
			"choose another with `mcpdesk config image NAME`", c.Image)
	case old.Config.Labels[stampLabel] == from.stamp:
		return from.stamp, nil
	}
	binary, err := from.binary(ctx, c.Program, progress)
	if err != nil {
		return "", err
	}
	progress("Building the image " + c.Image)
	if err := e.build(ctx, c.Image, from.stamp, binary, progress); err != nil {
		return "", e.explain(ctx, "building the image "+c.Image, err)
	}
	return from.stamp, nil
}

func (e *engine) build(ctx context.Context, name, stamp string, binary []byte, progress func(string)) error {
	files, err := buildContext(stamp, binary)
	if err != nil {
		return err
	}
	response, err := e.ImageBuild(ctx, files, build.ImageBuildOptions{Tags: []string{name}, Remove: true, ForceRemove: true})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return followBuild(response.Body, progress)
}

type buildMessage struct{ Stream, Error string }

// followBuild reads the engine's output until the build ends.
func followBuild(output io.Reader, progress func(string)) error {
	decoder := json.NewDecoder(output)
	for {
		var message buildMessage
		err := decoder.Decode(&message)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case message.Error != "": // the call itself succeeds
			return errors.New(strings.TrimSpace(message.Error))
		}
		if words := strings.Fields(message.Stream); len(words) > 1 && strings.EqualFold(words[0], "step") {
			progress("Building the image, step " + strings.TrimSuffix(words[1], ":"))
		}
	}
}

// archiveFile is a folder if its name ends with a slash.
type archiveFile struct {
	name string
	data []byte
}

func buildContext(stamp string, binary []byte) (io.Reader, error) {
	roots := rootCertificates()
	files := []archiveFile{
		{"Dockerfile", fmt.Appendf(nil, "%sLABEL %s=%s\n", recipe, stampLabel, stamp)},
		{"data/", nil},
		{"rootfs/", nil},
		{"rootfs/mcpdesk", binary},
		{"rootfs/etc/", nil},
		{"rootfs/etc/ssl/", nil},
		{"rootfs/etc/ssl/cert.pem", roots},
	}
	buffer := bytes.NewBuffer(make([]byte, 0, len(binary)+len(roots)+16<<10))
	archive := tar.NewWriter(buffer)
	for _, file := range files {
		if err := archive.WriteHeader(&tar.Header{Name: file.name, Mode: 0o755, Size: int64(len(file.data))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(file.data); err != nil {
			return nil, err
		}
	}
	return buffer, archive.Close()
}

func rootCertificates() (pemFile []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil { // a PEM file cannot say that a root is trusted only in part
			pemFile = append(pemFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return pemFile
}

// dropOldImages removes those of ours that a rebuild has left without a name. The engine keeps any in use.
// Faults are ignored, since an old image only takes up room.
func (e *engine) dropOldImages(ctx context.Context) {
	oursAndUnnamed := filters.NewArgs(filters.Arg("dangling", "true"), filters.Arg("label", stampLabel))
	images, _ := e.ImageList(ctx, image.ListOptions{Filters: oursAndUnnamed})
	for _, old := range images {
		_, _ = e.ImageRemove(ctx, old.ID, image.RemoveOptions{PruneChildren: true})
	}
}
