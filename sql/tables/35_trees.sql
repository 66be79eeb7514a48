CREATE TABLE stored.trees ( -- The nodes of each c45 tree, each before its children
    run_id INTEGER,
    config INTEGER,
    fold INTEGER,
    node INTEGER, -- Number of a node within its tree; the root is 1
    parent INTEGER, -- The node above it
    depth INTEGER, -- How many tests lie above it
    condition VARCHAR, -- What sends a word from the parent to this node
    split_on VARCHAR, -- The feature that the node tests; null for a leaf
    label VARCHAR, -- The commonest class or change of its cases, or of its parent's if it has none
    cases INTEGER, -- How many training entries reach it
    errors INTEGER, -- How many of those have another label
    nodes INTEGER -- 1, or for the row of a node's empty branches, how many they are
);
