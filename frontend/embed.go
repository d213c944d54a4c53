// Package frontend holds the built pages and the browser SDK. The build is committed, so Go alone makes the product.
package frontend

import "embed"

// Files has the build under dist.
//
//go:embed all:dist
var Files embed.FS
