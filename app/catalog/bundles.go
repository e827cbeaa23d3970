package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/app/catalog/bundle"
	"mcpdesk/app/catalog/paste"
	"mcpdesk/app/catalog/registry"
	"mcpdesk/runtime/loopback"
)

const (
	downloadTimeout = 20 * time.Minute
	// downloadLife is how long a bundle is kept that was fetched, and then not installed.
	downloadLife = 24 * time.Hour
	// originSuffix ends the file beside a bundle's folder that says which of the registry's releases it is.
	originSuffix = ".json"
)

func (s Service) bundleFolder(opened *bundle.Bundle) string {
	return s.Home.Path("bundles", paste.ShortName(opened.Name)+"-"+opened.SHA256[:12])
}

// offerOfBundle takes the release that the bundle is, if it is from the registry.
func (s Service) offerOfBundle(path, sha256 string, release registry.Release) (Offer, error) {
	opened, err := bundle.Open(path, sha256)
	if err != nil {
		return Offer{}, err
	}
	folder := s.bundleFolder(opened)
	offer := Offer{
		Name:   paste.ShortName(opened.Name),
		Origin: oneLine(fmt.Sprintf("the bundle %.100s %.50s", opened.Name, opened.Version)),
		recipe: opened.Recipe(s.Home.Host, folder),
		bundle: opened,
		unpack: func() error {
			if err := opened.UnpackTo(folder); err != nil || release.Name == "" {
				return err
			}
			_ = os.Remove(path)                // the next download clears it away
			origin, _ := json.Marshal(release) // it holds only texts
			return atomicwriter.WriteFile(folder+originSuffix, origin, 0o600)
		},
	}
	if sha256 == "" {
		offer.Remarks = []string{"No hash was given to check it against. Its SHA-256 is " + opened.SHA256 + "."}
	}
	return offer, nil
}

func (s Service) offerOfDownload(ctx context.Context, row registry.Row, way registry.Way, progress func(string)) (Offer, error) {
	path := s.Home.Path("bundles", "downloads", strings.ToLower(way.SHA256)+".mcpb")
	if _, err := os.Stat(path); err != nil {
		if progress != nil {
			progress("Downloading the bundle")
		}
		if err := download(ctx, way.Name, path); err != nil {
			return Offer{}, fmt.Errorf("the bundle of %s could not be downloaded: %w", row.Server.Name, err)
		}
	}
	offer, err := s.offerOfBundle(path, way.SHA256, registry.Release{Kind: registry.KindBundle, Name: row.Server.Name, Version: row.Server.Version})
	if err != nil {
		_ = os.Remove(path) // so that the next try fetches it again
	}
	return offer, err
}

func checkDownloadAddress(address *url.URL) error {
	if address.Scheme != "https" && (address.Scheme != "http" || !loopback.IsLocal(address)) {
		return errors.New("its address does not use HTTPS")
	}
	return nil
}

func download(ctx context.Context, address, path string) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if err := cmp.Or(checkDownloadAddress(request.URL), clearOldDownloads(filepath.Dir(path))); err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request) // where a redirect leads does not matter, as the hash is checked
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("its host answers with HTTP %d", response.StatusCode)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "part")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.Copy(file, io.LimitReader(response.Body, bundle.MaxBytes+1)) // opening it then refuses the size
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func clearOldDownloads(folder string) error {
	files, _ := os.ReadDir(folder) // it is made below
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > downloadLife {
			_ = os.Remove(filepath.Join(folder, file.Name())) // the next download tries again
		}
	}
	return os.MkdirAll(folder, 0o700)
}

// bundleIn finds the registry's bundle that an entry runs, and its folder.
func (s Service) bundleIn(texts []string) (release registry.Release, folder string) {
	bundles := s.Home.Path("bundles") + string(filepath.Separator)
	for _, text := range texts {
		_, rest, isInBundles := strings.Cut(text, bundles)
		name, _, _ := strings.Cut(filepath.ToSlash(rest), "/")
		if !isInBundles {
			continue
		}
		if origin, err := os.ReadFile(bundles + name + originSuffix); err == nil && json.Unmarshal(origin, &release) == nil {
			return release, bundles + name
		}
	}
	return registry.Release{}, ""
}
