package vehicle

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/sandertv/gophertunnel/minecraft/nbt"
)

// sealedKey names the value in which a cart's item carries its State.Sealed. Such
// stacks cannot be dropped, since the server has no item for them.
const sealedKey = "trains:sealed"

// parcel is that value, as little-endian NBT.
type parcel struct{ Items []map[string]any }

func (b *container) holdsSealed() bool { return b != nil && len(b.sealed) > 0 }

// seal returns s with stacks inside it. They came from NBT, so they go back into it.
func seal(s item.Stack, stacks []map[string]any) item.Stack {
	data, _ := nbt.MarshalEncoding(parcel{stacks}, nbt.LittleEndian)
	return s.WithValue(sealedKey, string(data)).WithLore(lang.UnknownStacks(len(stacks)).For(lang.Server))
}

// unseal returns the stacks inside s, if any.
func unseal(s item.Stack) ([]map[string]any, error) {
	value, _ := s.Value(sealedKey)
	data, ok := value.(string)
	if !ok {
		return nil, nil
	}
	var p parcel
	if err := nbt.UnmarshalEncoding([]byte(data), &p, nbt.LittleEndian); err != nil {
		return nil, lang.CargoDamaged(err.Error()).Err()
	}
	return p.Items, nil
}
