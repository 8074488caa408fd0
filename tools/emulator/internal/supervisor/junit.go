package supervisor

import (
	"cmp"
	"encoding/xml"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/journal"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

const ownSuite = "rules_rocm emulator"

// element is any of a JUnit file's, so that what a test's framework has written is kept.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []*element `xml:",any"`
}

// newElement takes the names and values of attributes in turn.
func newElement(name string, attributes ...string) *element {
	e := &element{XMLName: xml.Name{Local: name}}
	for pair := range slices.Chunk(attributes, 2) {
		e.Attributes = append(e.Attributes, xml.Attr{Name: xml.Name{Local: pair[0]}, Value: pair[1]})
	}
	return e
}

func (e *element) attribute(name string) *string {
	for i := range e.Attributes {
		if e.Attributes[i].Name.Local == name {
			return &e.Attributes[i].Value
		}
	}
	return new(string)
}

// child returns the one with a tag and a name, or nil.
func (e *element) child(tag, name string) *element {
	for _, child := range e.Children {
		if child.XMLName.Local == tag && *child.attribute("name") == name {
			return child
		}
	}
	return nil
}

func increase(attribute string, elements ...*element) {
	for _, e := range elements {
		count, _ := strconv.Atoi(*e.attribute(attribute))
		*e.attribute(attribute) = strconv.Itoa(count + 1)
	}
}

func (e *element) dropIndentation() {
	if len(e.Children) > 0 {
		e.Text = strings.TrimSpace(e.Text)
	}
	for _, child := range e.Children {
		child.dropIndentation()
	}
}

// addFailures makes a JUnit file, which need not exist or be whole, hold a failure for each report.
func addFailures(path string, reports []*journal.Report) error {
	root := newElement("testsuites")
	var written element
	if text, _ := os.ReadFile(path); xml.Unmarshal(text, &written) == nil {
		written.dropIndentation()
		if root.Children = []*element{&written}; written.XMLName.Local == root.XMLName.Local {
			root = &written
		}
	}
	for i, r := range reports {
		kind := cmp.Or(r.Kind, "fault")
		suiteName, caseName, named := strings.Cut(r.Case, ".")
		if !named {
			suiteName, caseName = ownSuite, kind+" "+strconv.Itoa(i+1)
		}
		message, _, _ := strings.Cut(strings.TrimPrefix(r.Text, report.Prefix), "\n")
		failure := newElement("failure", "message", message, "type", kind)
		failure.Text = r.Text
		root.addFailure(suiteName, caseName, failure)
	}
	text, err := xml.MarshalIndent(root, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(text)+"\n"), 0o644)
}

func (e *element) addFailure(suiteName, caseName string, failure *element) {
	suite := e.child("testsuite", suiteName)
	if suite == nil {
		suite = newElement("testsuite", "name", suiteName, "tests", "0", "failures", "0", "errors", "0")
		e.Children = append(e.Children, suite)
	}
	testCase := suite.child("testcase", caseName)
	if testCase == nil {
		testCase = newElement("testcase", "name", caseName, "classname", suiteName)
		suite.Children = append(suite.Children, testCase)
		increase("tests", e, suite)
	}
	if testCase.child("failure", "") == nil {
		increase("failures", e, suite)
	}
	// Many viewers show only a case's first failure.
	testCase.Children = slices.Insert(testCase.Children, 0, failure)
}
