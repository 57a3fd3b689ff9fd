package lang

import (
	"testing"

	"golang.org/x/text/language"
)

// A message that the file lacks is no mistake: it is shown in English.
func TestSpanishHasNoUnknownMessageOrField(t *testing.T) {
	if _, err := parseWording("es.toml", language.Spanish, spanishFile); err != nil {
		t.Error(err)
	}
}

func TestSpanishIsBuiltInAndCanBeReworded(t *testing.T) {
	spain, mexico := Locale(language.MustParse("es-ES")), Locale(language.MustParse("es-MX"))
	for _, reader := range []Locale{spain, mexico} {
		if got := TrailerRange(Trailers(1)).For(reader); got != "Un tren puede tener de 0 a 1 remolque." {
			t.Errorf("%v reads %q", reader.Locale(), got)
		}
	}
	useFiles(t, map[string]string{"es.toml": "cab.stop = 'Alto'", "es_MX.toml": "cab.drive = 'Manejar'"})
	for reader, want := range map[Locale]string{spain: "Alto, Conducir, Arrancar", mexico: "Alto, Manejar, Arrancar"} {
		if got := List(CabStop, CabDrive, CabStart).For(reader); got != want {
			t.Errorf("%v reads %q, want %q", reader.Locale(), got, want)
		}
	}
}
