package dispatch

// queue gives up its values cheapest first. container/heap would allocate for each.
type queue[T any] []ranked[T]

type ranked[T any] struct {
	cost  float64
	value T
}

func (q *queue[T]) push(cost float64, value T) {
	h := append(*q, ranked[T]{cost, value})
	for i := len(h) - 1; i > 0 && h[(i-1)/2].cost > h[i].cost; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
	*q = h
}

func (q *queue[T]) pop() (float64, T) {
	h := *q
	top, n := h[0], len(h)-1
	h[0], h = h[n], h[:n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && h[child+1].cost < h[child].cost {
			child++
		}
		if h[i].cost <= h[child].cost {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	*q = h
	return top.cost, top.value
}
