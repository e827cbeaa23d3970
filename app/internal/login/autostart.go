package login

import (
	"strings"

	"mcpdesk/assets"
)

// The Desktop Entry Specification escapes twice: an argument inside Exec, and then any value inside the file.
var (
	argumentEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$", `\$`, "%", "%%")
	valueEscaper    = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	valueUnescaper  = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\s`, " ")
)

// desktopEntry has TryExec, so that the desktop skips it in silence once the program is uninstalled.
func desktopEntry(command []string) string {
	var quoted []string
	for _, word := range command {
		quoted = append(quoted, `"`+argumentEscaper.Replace(word)+`"`)
	}
	return "[Desktop Entry]\n" +
		"Type=Application\n" +
		"Name=" + assets.AppName + "\n" +
		"Icon=" + assets.AppID + "\n" +
		"TryExec=" + valueEscaper.Replace(command[0]) + "\n" +
		"Exec=" + valueEscaper.Replace(strings.Join(quoted, " ")) + "\n"
}

func desktopEntryProgram(text string) string {
	values := map[string]string{}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		values[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	if values["Hidden"] == "true" || values["X-GNOME-Autostart-enabled"] == "false" { // how desktops switch an entry off
		return ""
	}
	return valueUnescaper.Replace(values["TryExec"])
}
