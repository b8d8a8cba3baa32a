package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
)

// pack makes the kind of archive that a system opens without extra tools.
func pack(files fs.FS, system string) (extension string, archive []byte, err error) {
	var packed bytes.Buffer
	if system == "windows" {
		zipped := zip.NewWriter(&packed)
		err = errors.Join(zipped.AddFS(files), zipped.Close())
		return ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	tarred := tar.NewWriter(compressed)
	err = errors.Join(tarred.AddFS(files), tarred.Close(), compressed.Close())
	return ".tar.gz", packed.Bytes(), err
}
