package lang

import "errors"

// Err returns an error that reads as t in English, and that Explain turns back into t.
func (t Text) Err() error { return &textError{t} }

type textError struct{ text Text }

func (e *textError) Error() string { return e.text.String() }

// Explain returns what a reader is told of err. An error that did not come from the
// catalogue, such as the disk's, is shown as it is.
func Explain(err error) Text {
	if e, ok := errors.AsType[*textError](err); ok {
		return e.text
	}
	return Verbatim(err.Error())
}
