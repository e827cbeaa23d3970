package state

import (
	"errors"
	"regexp"
	"sync"

	"github.com/distribution/reference"
)

var containerNamePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.-]{1,99}$`)
})

func checkContainerName(name string) error {
	if name != "" && !containerNamePattern().MatchString(name) {
		return errors.New("container-name must be 2 to 100 letters, digits, dots, dashes or underscores, and start with a letter or digit")
	}
	return nil
}

func checkImage(name string) error {
	parsed, err := reference.ParseNormalizedNamed(name)
	if _, hasDigest := parsed.(reference.Digested); name != "" && (err != nil || hasDigest) {
		return errors.New("image must be a name in lower case with perhaps a tag, such as mcp-ticket-demo:local")
	}
	return nil
}
