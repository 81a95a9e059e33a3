package page

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // These register their formats with package image.
	"image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/webp"
)

// Checking an image takes up to 8 bytes of memory for each pixel.
const maxPixels = 50_000_000

// Image is a PNG, JPEG, GIF or WebP. Its JSON is that of an image in Pi and in MCP.
type Image struct {
	Data      []byte `json:"data"`
	MediaType string `json:"mimeType"` // What the bytes are, whatever the server said.
	Width     int    `json:"-"`
	Height    int    `json:"-"`
}

// readImage decodes all of an image, because hosts pass on a damaged one, and a model's provider
// then refuses every later request of the session.
func readImage(data []byte) (*Image, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && size.Width*size.Height > maxPixels {
		return nil, fmt.Errorf("the image has %d by %d pixels, which is over the limit of %d million; download it instead",
			size.Width, size.Height, maxPixels/1_000_000)
	}
	if err == nil && !isAnimatedWebP(data) {
		_, _, err = image.Decode(bytes.NewReader(data))
	}
	// Go cannot decode every sound JPEG.
	if _, isRare := errors.AsType[jpeg.UnsupportedError](err); err != nil && !isRare {
		return nil, fmt.Errorf("the reply starts like an image, but is damaged (%w); try again, or look for another source", err)
	}
	return &Image{Data: data, MediaType: "image/" + format, Width: size.Width, Height: size.Height}, nil
}

// isAnimatedWebP reports whether data is an animation, of which the decoder reads only the header.
func isAnimatedWebP(data []byte) bool {
	const flagsAt, animated = 20, 1 << 1
	return len(data) > flagsAt && string(data[8:16]) == "WEBPVP8X" && data[flagsAt]&animated != 0
}
