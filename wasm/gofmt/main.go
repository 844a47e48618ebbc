// Command gofmt exposes go/format and go/parser to a WebAssembly host.
//
// The host writes UTF-8 source at reserve(size), calls check or reformat, and reads the answer
// from outputAddress and outputSize.
package main

import (
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"runtime/debug"
	"strings"
	"unsafe"
)

var source, output []byte

func init() {
	// An ordinary file is then formatted without a collection, and a huge one still fits.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(512 << 20)
}

//go:wasmexport reserve
func reserve(size int32) unsafe.Pointer {
	source = make([]byte, size)
	return unsafe.Pointer(unsafe.SliceData(source))
}

//go:wasmexport outputAddress
func outputAddress() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(output)) }

//go:wasmexport outputSize
func outputSize() int32 { return int32(len(output)) }

// reformat outputs the formatted source, and reports whether there was any.
//
//go:wasmexport reformat
func reformat() bool {
	var err error
	output, err = format.Source(source)
	return err == nil
}

// check outputs every syntax error as "BYTE_OFFSET MESSAGE\n".
//
//go:wasmexport check
func check() {
	// Like go/format, take a whole file, or else bare declarations, or else bare statements.
	list := parse("", "")
	if startsWith(list, "expected 'package'") {
		list = parse("package p;", "")
		if startsWith(list, "expected declaration") {
			list = parse("package p; func _() {", "\n\n}")
		}
	}
	output = nil
	for _, e := range list {
		output = fmt.Appendf(output, "%d %s\n", e.Pos.Offset, strings.ReplaceAll(e.Msg, "\n", " "))
	}
}

// parse returns the errors of the wrapped source, with offsets into the source itself.
func parse(prefix, suffix string) scanner.ErrorList {
	const mode = parser.ParseComments | parser.SkipObjectResolution | parser.AllErrors
	_, err := parser.ParseFile(token.NewFileSet(), "", prefix+string(source)+suffix, mode)
	var list scanner.ErrorList
	errors.As(err, &list)
	for _, e := range list {
		e.Pos.Offset = min(max(e.Pos.Offset-len(prefix), 0), len(source))
	}
	return list
}

func startsWith(list scanner.ErrorList, message string) bool {
	return len(list) > 0 && strings.Contains(list[0].Msg, message)
}

func main() {}
