package crs

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	maxWKTBytes = 1 << 20
	maxWKTDepth = 32
)

// node is a keyword of WKT, in upper case, and what stands in its brackets.
type node struct {
	keyword  string
	values   []string
	children []*node
}

// child returns the first child with one of the keywords, or nil. n may be nil.
func (n *node) child(keywords ...string) *node {
	if n != nil {
		for _, child := range n.children {
			if slices.Contains(keywords, child.keyword) {
				return child
			}
		}
	}
	return nil
}

// find returns the first node with one of the keywords, depth first, or nil.
func (n *node) find(keywords []string) *node {
	if slices.Contains(keywords, n.keyword) {
		return n
	}
	for _, child := range n.children {
		if found := child.find(keywords); found != nil {
			return found
		}
	}
	return nil
}

// value returns a value, or "" if there is none. n may be nil.
func (n *node) value(i int) string {
	if n == nil || i >= len(n.values) {
		return ""
	}
	return n.values[i]
}

// token matches a quoted text, a keyword with its opening bracket, a closing bracket or a bare value.
var token = regexp.MustCompile(`"(?:[^"]|"")*"|\w+\s*[\[(]|[\])]|[^\s,"\[\]()]+`)

// parseTree returns a node whose children are the text's outermost ones: ESRI lists a
// vertical system after the horizontal one.
func parseTree(text string) (*node, error) {
	if len(text) > maxWKTBytes {
		return nil, fmt.Errorf("the text has %d bytes, and the limit is %d", len(text), maxWKTBytes)
	}
	open := []*node{{}}
	for _, word := range token.FindAllString(text, -1) {
		inner := open[len(open)-1]
		switch word[len(word)-1] {
		case '[', '(':
			child := &node{keyword: strings.ToUpper(strings.TrimSpace(word[:len(word)-1]))}
			inner.children = append(inner.children, child)
			if open = append(open, child); len(open) > maxWKTDepth {
				return nil, fmt.Errorf("brackets are nested more than %d deep", maxWKTDepth)
			}
		case ']', ')':
			if open = open[:len(open)-1]; len(open) == 0 {
				return nil, errors.New("a bracket is closed that was not opened")
			}
		default:
			inner.values = append(inner.values, strings.Trim(word, `"`))
		}
	}
	if len(open) > 1 {
		return nil, fmt.Errorf("the text ends inside %.40s", open[len(open)-1].keyword)
	}
	return open[0], nil
}
