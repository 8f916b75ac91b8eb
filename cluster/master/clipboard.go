package master

import "github.com/diorama3d/diorama/cluster/internal/link"

// presser finds the node that a copy is for, which is the last at which a key or a button went down.
type presser struct {
	// node is nil if none has, or if several did in one update, since any of those may have asked.
	node *peer
	// noted says that there has been a press in this update.
	noted bool
}

func (p *presser) note(node *peer) {
	if p.noted && node != p.node {
		node = nil
	}
	p.node, p.noted = node, true
}

func (p *presser) endUpdate() { p.noted = false }

// copy sends text to one node, since the others may be other people's machines.
func (m *Master) copy(text string) {
	if len(text) > link.LargestPushed {
		m.log.Warn("the text is too long for a node's clipboard", "bytes", len(text), "most", link.LargestPushed)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if p := m.presser.node; p != nil && p.fed() && m.life.Err() == nil {
		parts, _ := link.Seal(link.Stamp{Kind: link.CopyKind, Epoch: m.epoch, Session: p.id}, &link.Copy{Text: text}, false)
		m.publish(p.down, parts...)
	}
}
