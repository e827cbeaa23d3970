package catalog

import (
	"fmt"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/launch"
)

// comesWith says what to install, for each program that servers are usually started by.
var comesWith = map[string]string{
	"npx": "Node.js", "node": "Node.js", "uvx": "uv", "uv": "uv", "python": "Python", "python3": "Python",
	"dnx": ".NET 10", "docker": "Docker or Podman",
}

// substitutes take the same arguments.
var substitutes = map[string]string{"docker": "podman", "python": "python3"}

func isInstalled(host ideconfig.Host, program string) bool {
	filled := host.Fill(ideconfig.Entry{Server: ideconfig.Server{Command: program}}, "")
	if launch.SearchPathsOf(host, filled).Anywhere(program) != "" {
		return true
	}
	filled.Environment = host.LoginEnvironment()
	return launch.SearchPathsOf(host, filled).Anywhere(program) != ""
}

// installedProgram is the program itself, unless only its substitute is there.
func installedProgram(host ideconfig.Host, program string) string {
	if other := substitutes[program]; other != "" && !isInstalled(host, program) && isInstalled(host, other) {
		return other
	}
	return program
}

// remarkOnMissing is empty unless the program is a usual one, and is not there.
func remarkOnMissing(host ideconfig.Host, program string) string {
	if comesWith[program] == "" || isInstalled(host, program) {
		return ""
	}
	return fmt.Sprintf("It needs %s, which was not found: install %s.", program, comesWith[program])
}
