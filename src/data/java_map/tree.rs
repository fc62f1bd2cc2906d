//! The textbook red-black tree, over the hashes in one crowded bucket. Only its shape is ever asked for.

/// The node that stands for every missing child. It is black.
const NIL: usize = 0;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    hash: i32,
    parent: usize,
    /// The smaller hashes, then the larger.
    children: [usize; 2],
    is_red: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    root: usize,
}

impl FromIterator<i32> for Tree {
    fn from_iter<I: IntoIterator<Item = i32>>(hashes: I) -> Self {
        let mut tree = Self { nodes: vec![Node::default()], root: NIL };
        hashes.into_iter().for_each(|hash| _ = tree.insert(hash));
        tree
    }
}

impl Tree {
    pub(super) fn root(&self) -> i32 {
        self.nodes[self.root].hash
    }

    /// Java gives up a tree like this when something is removed from it.
    pub(super) fn is_shallow(&self) -> bool {
        self.child(self.root, 1) == NIL || self.child(self.child(self.root, 0), 0) == NIL
    }

    /// Gives the hash under which the new one hung before the tree was balanced again.
    pub(super) fn insert(&mut self, hash: i32) -> Option<i32> {
        let (parent, node) = (self.path_to(hash).last().unwrap_or(NIL), self.nodes.len());
        self.nodes.push(Node { hash, parent, children: [NIL; 2], is_red: true });
        let above = self.nodes[parent].hash;
        *self.link(parent, usize::from(hash >= above)) = node;
        self.mend_double_red(node);
        (parent != NIL).then_some(above)
    }

    pub(super) fn remove(&mut self, hash: i32) {
        let Some(mut node) = self.path_to(hash).find(|&node| self.nodes[node].hash == hash) else { return };
        if !self.nodes[node].children.contains(&NIL) {
            let mut next = self.child(node, 1);
            while self.child(next, 0) != NIL {
                next = self.child(next, 0);
            }
            self.nodes[node].hash = self.nodes[next].hash;
            node = next;
        }
        let heir = self.child(node, usize::from(self.child(node, 0) == NIL));
        self.replace(node, heir);
        if !self.nodes[node].is_red {
            self.mend_missing_black(heir);
        }
    }

    fn path_to(&self, hash: i32) -> impl Iterator<Item = usize> {
        let below = move |&node: &usize| Some(self.child(node, usize::from(hash >= self.nodes[node].hash)));
        std::iter::successors(Some(self.root), below).take_while(|&node| node != NIL)
    }

    fn mend_double_red(&mut self, mut node: usize) {
        while self.nodes[self.parent(node)].is_red {
            let (parent, grandparent) = (self.parent(node), self.parent(self.parent(node)));
            let side = self.side_of(parent);
            let uncle = self.child(grandparent, 1 - side);
            self.nodes[grandparent].is_red = true;
            if self.nodes[uncle].is_red {
                (self.nodes[parent].is_red, self.nodes[uncle].is_red, node) = (false, false, grandparent);
                continue;
            }
            if self.side_of(node) != side {
                self.lift(node);
            }
            let top = self.child(grandparent, side);
            self.nodes[top].is_red = false;
            self.lift(top);
            break;
        }
        self.nodes[self.root].is_red = false;
    }

    fn mend_missing_black(&mut self, mut node: usize) {
        while node != self.root && !self.nodes[node].is_red {
            let (parent, side) = (self.parent(node), self.side_of(node));
            let sibling = self.child(parent, 1 - side);
            let (near, far) = (self.child(sibling, side), self.child(sibling, 1 - side));
            if self.nodes[sibling].is_red {
                (self.nodes[sibling].is_red, self.nodes[parent].is_red) = (false, true);
                self.lift(sibling);
            } else if self.nodes[far].is_red {
                self.nodes[sibling].is_red = self.nodes[parent].is_red;
                (self.nodes[parent].is_red, self.nodes[far].is_red) = (false, false);
                return self.lift(sibling);
            } else if self.nodes[near].is_red {
                (self.nodes[near].is_red, self.nodes[sibling].is_red) = (false, true);
                self.lift(near);
            } else {
                (self.nodes[sibling].is_red, node) = (true, parent);
            }
        }
        self.nodes[node].is_red = false;
    }

    /// Rotates a node into its parent's place.
    fn lift(&mut self, node: usize) {
        let (parent, side) = (self.parent(node), self.side_of(node));
        let inner = self.child(node, 1 - side);
        self.replace(parent, node);
        self.nodes[parent].children[side] = inner;
        if inner != NIL {
            self.nodes[inner].parent = parent;
        }
        (self.nodes[node].children[1 - side], self.nodes[parent].parent) = (parent, node);
    }

    fn replace(&mut self, old: usize, new: usize) {
        *self.link(self.parent(old), self.side_of(old)) = new;
        self.nodes[new].parent = self.parent(old);
    }

    fn link(&mut self, parent: usize, side: usize) -> &mut usize {
        if parent == NIL { &mut self.root } else { &mut self.nodes[parent].children[side] }
    }

    fn parent(&self, node: usize) -> usize {
        self.nodes[node].parent
    }

    fn child(&self, node: usize, side: usize) -> usize {
        self.nodes[node].children[side]
    }

    fn side_of(&self, node: usize) -> usize {
        usize::from(self.child(self.parent(node), 0) != node)
    }
}
