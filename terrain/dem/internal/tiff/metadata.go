package tiff

import (
	"encoding/xml"
	"strings"
)

// item is one of the facts that GDAL keeps in a tag of its own.
type item struct {
	Role string `xml:"role,attr"`
	// Sample is the number of the band, if it is about one.
	Sample string `xml:"sample,attr"`
	Value  string `xml:",chardata"`
}

func (l *Layout) metadata() ([]item, error) {
	var all struct {
		Items []item `xml:"Item"`
	}
	text := l.text(tagGDALMetadata)
	if text == "" {
		return nil, nil
	}
	err := xml.Unmarshal([]byte(strings.ToValidUTF8(text, "?")), &all)
	return all.Items, err
}
