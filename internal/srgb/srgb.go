// Package srgb is sRGB's transfer function.
package srgb

import "math"

// Decode returns the linear light of an encoded value. Both run from 0 to 1.
func Decode(encoded float64) float64 {
	if encoded <= 0.04045 {
		return encoded / 12.92
	}
	return math.Pow((encoded+0.055)/1.055, 2.4)
}
