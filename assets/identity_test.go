package assets

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestThePackagingFileAgrees(t *testing.T) {
	metadata, err := os.ReadFile("../FyneApp.toml")
	if err != nil {
		t.Fatal(err)
	}
	for key, value := range map[string]string{"Name": AppName, "ID": AppID, "Version": Version} {
		if line := key + " = " + strconv.Quote(value); !strings.Contains(string(metadata), line) {
			t.Errorf("FyneApp.toml lacks %s", line)
		}
	}
}
