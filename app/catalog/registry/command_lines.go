package registry

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// runnerLine is a row's runtime arguments, which often repeat the runner's own flags and the package itself.
type runnerLine struct {
	before, after []string
	pinned        string // the package's own word
}

// readRunnerLine leaves out the flags that are always given, or never wanted.
func readRunnerLine(f *filler, p Package, dropped ...string) runnerLine {
	var inputs []Input
	for i, input := range p.RuntimeArguments {
		next := p.RuntimeArguments[min(i+1, len(p.RuntimeArguments)-1)]
		switch {
		case slices.Contains(dropped, input.Name) && input.Value != "" && input.Value != "true":
			input = Input{Value: input.Value} // as in -y PACKAGE
		case slices.Contains(dropped, cmp.Or(input.Name, string(input.Value))):
			continue
		case len(input.Name) == 2 && input.Value == "" && next.Type == "positional" && next.Value != "":
			input = Input{Value: scalar(input.Name)} // as in -e, whose value is the next argument
		}
		inputs = append(inputs, input)
	}
	own := p.release()
	line := runnerLine{before: f.words(inputs), pinned: own.Spelt("")}
	for i, word := range line.before {
		if release, extras := releaseIn(own.Kind, word); release.Key() == own.Key() {
			return runnerLine{before: line.before[:i:i], after: line.before[i+1:], pinned: own.Spelt(extras)}
		}
	}
	return line
}

// sortFlags keeps the runner's own flags before the package, and puts any other after it. It refuses a word that is neither.
func (l *runnerLine) sortFlags(f *filler, program string, ownFlags ...string) {
	var own, others []string
	for words := l.before; len(words) > 0; {
		length := 1
		if len(words) > 1 && !strings.HasPrefix(words[1], "-") {
			length = 2
		}
		switch {
		case slices.Contains(ownFlags, words[0]):
			own = append(own, words[:length]...)
		case strings.HasPrefix(words[0], "--"):
			others = append(others, words[:length]...)
		default:
			f.refuse("its row puts %.40q before the package, and %s would take that for something else", words[0], program)
		}
		words = words[length:]
	}
	l.before, l.after = own, slices.Concat(l.after, others)
}

func npxArguments(f *filler, p Package, _ map[string]string) []string {
	line := readRunnerLine(f, p, "-y", "--yes")
	line.sortFlags(f, "npx", "-p", "--package", "--node-options")
	return slices.Concat([]string{"-y"}, line.before, []string{line.pinned}, line.after, f.words(p.PackageArguments))
}

func uvxArguments(f *filler, p Package, _ map[string]string) []string {
	line := readRunnerLine(f, p)
	line.sortFlags(f, "uvx", "--from", "--with", "--python", "-p", "--prerelease")
	return slices.Concat(line.before, []string{line.pinned}, line.after, f.words(p.PackageArguments))
}

func dnxArguments(f *filler, p Package, _ map[string]string) []string {
	line := readRunnerLine(f, p, "-y", "--yes")
	line.sortFlags(f, "dnx", "--prerelease")
	words := slices.Concat(line.before, []string{line.pinned, "--yes"})
	if own := slices.Concat(line.after, f.words(p.PackageArguments)); len(own) > 0 {
		return slices.Concat(words, []string{"--"}, own)
	}
	return words
}

// engineArguments names each variable with -e, and leaves its value in env, where other users cannot see it.
func engineArguments(f *filler, p Package, env map[string]string) []string {
	line := readRunnerLine(f, p, "docker", "run", "-i", "--interactive", "--rm", "-t", "-it", "-d")
	words := []string{"run", "-i", "--rm"}
	for rest := line.before; len(rest) > 0; {
		length := 1
		if len(rest) > 1 && !strings.HasPrefix(rest[1], "-") {
			length = 2
		}
		switch isVariable := rest[0] == "-e" || rest[0] == "--env"; {
		case !strings.HasPrefix(rest[0], "-"):
			f.refuse("its row puts %.40q before the image, and the engine would take that for another image", rest[0])
		case isVariable && length == 2:
			if name, value, hasValue := strings.Cut(rest[1], "="); hasValue {
				env[name] = value
			}
		default:
			words = append(words, rest[:length]...)
		}
		rest = rest[length:]
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		words = append(words, "-e", name)
	}
	return slices.Concat(words, []string{line.pinned}, line.after, f.words(p.PackageArguments))
}
