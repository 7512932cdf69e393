package source

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Files is where a front end finds its inputs. It reads each file once, so a model can be built again from the
// same text. A nil *Files is the operating system's files, with nothing remembered.
type Files struct {
	// FS is nil for the operating system's files.
	FS fs.FS

	mu sync.Mutex
	// seen has each path that was asked about, with nil for one that was not read.
	seen map[string]*File
}

// anyPath is the operating system's files, by paths of any form.
type anyPath struct{}

func (anyPath) Open(path string) (fs.File, error)     { return os.Open(path) }
func (anyPath) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

func (f *Files) system() fs.FS {
	if f == nil || f.FS == nil {
		return anyPath{}
	}
	return f.FS
}

// note records a path, and returns the first text that it has had.
func (f *Files) note(path string, file *File) *File {
	if f == nil {
		return file
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.seen == nil {
		f.seen = map[string]*File{}
	}
	if f.seen[path] == nil {
		f.seen[path] = file
	}
	return f.seen[path]
}

// Read reads the file at a path.
func (f *Files) Read(path string) (*File, error) {
	if file := f.note(path, nil); file != nil {
		return file, nil
	}
	input, err := f.system().Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	file, err := Read(path, input)
	return f.note(path, file), err
}

// Has reports whether there is a plain file at a path.
func (f *Files) Has(path string) bool {
	if f.note(path, nil) != nil {
		return true
	}
	info, err := fs.Stat(f.system(), path)
	return err == nil && info.Mode().IsRegular()
}

// In lists the names of the files in a folder that have an extension. It serves hints, so a folder that cannot be
// read has none.
func (f *Files) In(folder, extension string) (names []string) {
	entries, _ := fs.ReadDir(f.system(), folder)
	for _, entry := range entries {
		if !entry.IsDir() && filepath.Ext(entry.Name()) == extension {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Identity is the same for all paths to one file.
func (f *Files) Identity(path string) string {
	if f != nil && f.FS != nil {
		return filepath.Clean(path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

// Paths lists the files that were read or looked for.
func (f *Files) Paths() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Sorted(maps.Keys(f.seen))
}
