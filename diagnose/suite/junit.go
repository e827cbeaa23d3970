package suite

import (
	"encoding/xml"
	"fmt"
)

type junitFile struct {
	XMLName struct{}   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Time    string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit is the report as the XML that CI systems show.
func (r Report) JUnit() []byte {
	suite := junitSuite{
		Name:     r.Suite,
		Tests:    len(r.Steps),
		Failures: r.count(failed),
		Skipped:  r.count(skipped),
		Time:     junitTime(r.Milliseconds),
	}
	for _, step := range r.Steps {
		suite.Cases = append(suite.Cases, newJUnitCase(r.Suite, step))
	}
	encoded, _ := xml.MarshalIndent(junitFile{Suite: suite}, "", "  ") // it holds only texts and numbers
	return fmt.Appendf(nil, "%s%s\n", xml.Header, encoded)
}

func newJUnitCase(suiteName string, step Step) junitCase {
	testCase := junitCase{Name: step.Name, Class: suiteName, Time: junitTime(step.Milliseconds)}
	if step.Cleanup {
		testCase.Class += ".cleanup"
	}
	switch step.Status {
	case failed:
		testCase.Failure = &junitNote{Message: step.Detail, Text: step.Heading() + "\n" + step.Explanation()}
	case skipped:
		testCase.Skipped = &junitNote{Message: step.Detail}
	}
	return testCase
}

func junitTime(milliseconds float64) string { return fmt.Sprintf("%.3f", milliseconds/1000) }
