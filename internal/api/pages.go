package api

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"pulseboard/frontend"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
	"connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// addPages serves each page at its name without .html, and every other built file at its path.
func (s *Server) addPages() error {
	files := map[string]fiber.Handler{}
	err := fs.WalkDir(frontend.Files, "dist", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			route := strings.TrimPrefix(name, "dist")
			files[strings.TrimSuffix(route, ".html")] = serveFile(route, func() ([]byte, error) { return frontend.Files.ReadFile(name) })
		}
		return err
	})
	files["/"] = files["/index"]
	delete(files, "/index")
	if !s.Demo {
		files["/"] = files["/boards"]
		delete(files, "/runner")
	}

	s.app.Get("/*", func(c *fiber.Ctx) error {
		if serve := files[c.Path()]; serve != nil {
			return serve(c)
		}
		// Pages use relative URLs so as to work under a prefix, and a trailing slash would break them.
		if page := strings.TrimSuffix(c.Path(), "/"); files[page] != nil {
			return c.Redirect(".."+page, fiber.StatusMovedPermanently)
		}
		return fiber.ErrNotFound
	})
	return err
}

// builtFile is a file in the forms that it is served in.
type builtFile struct {
	plain, gzipped []byte
	etag           string
}

// serveFile reads and compresses a file when it is first asked for, so unused bundles cost neither time nor memory.
func serveFile(route string, read func() ([]byte, error)) fiber.Handler {
	load := sync.OnceValues(func() (builtFile, error) {
		plain, err := read()
		gzipped := fasthttp.AppendGzipBytesLevel(nil, plain, fasthttp.CompressBestCompression)
		return builtFile{plain, gzipped, fmt.Sprintf(`W/"%.8x"`, sha256.Sum256(plain))}, err
	})
	cacheControl := "no-cache"
	if strings.HasPrefix(route, "/assets/") {
		cacheControl = "public, max-age=31536000, immutable" // their names hold their hash
	}

	return func(c *fiber.Ctx) error {
		file, err := load()
		if err != nil {
			return err
		}
		c.Type(path.Ext(route), "utf-8")
		c.Set(fiber.HeaderCacheControl, cacheControl)
		c.Set(fiber.HeaderETag, file.etag)
		c.Set(fiber.HeaderVary, fiber.HeaderAcceptEncoding)
		c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
		if path.Ext(route) == ".html" {
			c.Set(fiber.HeaderContentSecurityPolicy, contentSecurityPolicy)
		} else {
			c.Set(fiber.HeaderAccessControlAllowOrigin, "*") // other sites import the SDK as a module
		}

		switch {
		case c.Get(fiber.HeaderIfNoneMatch) == file.etag:
			return c.SendStatus(fiber.StatusNotModified)
		case c.Request().Header.HasAcceptEncoding("gzip"):
			c.Set(fiber.HeaderContentEncoding, "gzip")
			return c.Send(file.gzipped)
		}
		return c.Send(file.plain)
	}
}
