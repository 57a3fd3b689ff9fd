package wire

import (
	"math"
)

// markerTime is a time of day that no world has. A session queues its packets, so
// one written straight to the connection would overtake them. Instead, a world
// enqueues a task and sends this time through the session to mark when it is due.
const markerTime = math.MinInt32

// task is work for the writer, done in order with the session's own packets.
type task struct {
	frame *frame
	do    func()
}

// enqueue has the writer run t once the packets queued so far are written.
func (c *Client) enqueue(t task) {
	if c.closed.Load() {
		return
	}
	c.taskMu.Lock()
	c.tasks = append(c.tasks, t)
	c.taskMu.Unlock()
	c.session.ViewTime(markerTime)
}

// runTask runs the oldest task.
func (c *Client) runTask() {
	c.taskMu.Lock()
	var t task
	if len(c.tasks) > 0 {
		t = c.tasks[0]
		last := copy(c.tasks, c.tasks[1:])
		c.tasks[last], c.tasks = task{}, c.tasks[:last]
	}
	c.taskMu.Unlock()

	if t.frame != nil {
		c.draw(t.frame)
		t.frame.release()
	} else if t.do != nil {
		t.do()
	}
}
