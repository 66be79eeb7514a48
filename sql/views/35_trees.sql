CREATE OR REPLACE VIEW trees AS -- The nodes of each c45 tree; ORDER BY node and read the column line
SELECT
    run, config, fold, node, parent, depth, condition, split_on, label, cases, errors, nodes,
    repeat('| ', greatest(depth - 1, 0)) || coalesce(condition, 'all')
        || CASE WHEN split_on IS NULL THEN ': ' || label ELSE '' END
        AS line -- The node as a line of an indented tree
FROM stored.trees
JOIN stored.finished_runs USING (run_id);

CREATE OR REPLACE VIEW tree_sizes AS -- The size of each c45 tree, empty branches included
SELECT
    run, config, fold,
    sum(nodes)::BIGINT AS nodes, -- How many nodes the tree has
    sum(nodes) FILTER (split_on IS NULL)::BIGINT AS leaves, -- How many of them are leaves
    max(depth) AS depth -- The most tests on one path
FROM trees
GROUP BY run, config, fold;
