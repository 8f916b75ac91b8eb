package crs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	compoundKeywords   = []string{"COMPD_CS", "COMPOUNDCRS"}
	verticalKeywords   = []string{"VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"}
	geographicKeywords = []string{"GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"}
	otherKeywords      = []string{"PROJCS", "PROJCRS", "PROJECTEDCRS", "DERIVEDPROJCRS", "LOCAL_CS", "ENGCRS", "ENGINEERINGCRS", "GEOCCS"}
	unitKeywords       = []string{"UNIT", "LENGTHUNIT", "ANGLEUNIT"}
)

// ParseWKT reads WKT 1, WKT 2 and the dialect of ESRI's .prj files.
func ParseWKT(text string) (System, error) {
	root, err := parseTree(text)
	if err != nil {
		return System{}, fmt.Errorf("WKT: %w", err)
	}
	var s System
	if n := root.find(slices.Concat(geographicKeywords, otherKeywords)); n != nil {
		s = n.horizontal()
	}
	if n := root.find(verticalKeywords); n != nil {
		s.Vertical = n.vertical()
	}
	// WKT 2 leaves the codes off the parts of a system that has one.
	if whole := OfCode(root.find(compoundKeywords).authority()); whole.Kind != Unstated {
		s = s.Or(whole)
	}
	s.WKT = text
	return s, nil
}

func (n *node) horizontal() System {
	s := System{Kind: Projected, Name: n.value(0)}
	if slices.Contains(geographicKeywords, n.keyword) {
		s.Kind = Geographic
	}
	if n.keyword == "GEOCCS" || s.Kind == Geographic && strings.EqualFold(n.child("CS").value(0), "Cartesian") {
		s.Kind = Geocentric
	}
	coded := OfCode(n.authority())
	s.Code, s.Unit, s.Vertical = coded.Code, cmp.Or(n.child(unitKeywords...), n.child("AXIS").child(unitKeywords...)).unit(), coded.Vertical
	// A system of three dimensions has its heights among its own axes.
	if axis := n.uprightAxis(); axis != nil {
		s.Vertical.Down = strings.EqualFold(axis.value(1), "down")
		if unit := axis.child(unitKeywords...); unit != nil || s.Kind == Projected {
			s.Vertical.SetUnit(cmp.Or(unit.unit(), s.Unit))
		}
	}
	s.Vertical.SetUnit(n.child("LINUNIT").unit())
	return s.Or(coded)
}

func (n *node) vertical() Vertical {
	axis := n.uprightAxis()
	v := VerticalOf(n.authority())
	if axis != nil {
		// An axis cannot overrule a code that says depth, since older writers call every axis up.
		v.Doubt, v.Down = "", v.Down || strings.EqualFold(axis.value(1), "down")
	}
	v.SetUnit(cmp.Or(n.child(unitKeywords...), axis.child(unitKeywords...)).unit())
	for _, child := range n.children {
		value, _ := strconv.ParseFloat(child.value(1), 64) // What is no number says nothing.
		switch name := strings.ToLower(child.value(0)); {
		case child.keyword != "PARAMETER":
		case name == "direction" && value < 0:
			v.Down = true
		case name == "vertical_shift" && value != 0:
			v.Doubt = fmt.Sprintf("its vertical system's shift of %g is not applied", value)
		}
	}
	return v
}

// uprightAxis returns the axis that runs up or down, or nil.
func (n *node) uprightAxis() *node {
	for _, child := range n.children {
		if direction := strings.ToLower(child.value(1)); child.keyword == "AXIS" && (direction == "up" || direction == "down") {
			return child
		}
	}
	return nil
}

// authority returns a node's own EPSG code, as against its datum's or its unit's, or 0. n may be nil.
func (n *node) authority() int {
	if id := n.child("AUTHORITY", "ID"); strings.EqualFold(id.value(0), "EPSG") {
		return number(id.value(1))
	}
	return 0
}

// unit reads a unit's node, which may be nil.
func (n *node) unit() Unit {
	if n == nil {
		return Unit{}
	}
	size := positive(n.value(1))
	// Some writers name a foot, and leave the metre's size beside it.
	if size == 0 || size == 1 {
		size = cmp.Or(epsg().lengthOf[n.authority()].Size, LengthNamed(n.value(0)).Size, size)
	}
	return Unit{fmt.Sprintf("%.40q of size %.40q", n.value(0), n.value(1)), size}
}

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
