CREATE OR REPLACE VIEW stored.levels AS -- Each segment's value for each feature, named as patterns name it
SELECT inventory_id, code, regexp_replace(name, '[\s\[\]\\,<>=]|^[-+−]', '_', 'g') AS feature, level
FROM (
    SELECT inventory_id, code, unnest(feature_names) AS name, unnest(feature_values) AS level
    FROM stored.segments JOIN stored.inventories USING (inventory_id)
    UNION ALL
    SELECT inventory_id, code, 'sonority', CASE WHEN role IN ('consonant', 'vowel') THEN sonority END
    FROM stored.segments JOIN stored.inventories USING (inventory_id)
    WHERE NOT list_contains(feature_names, 'sonority')
);

CREATE OR REPLACE MACRO natural_class(lexicon, features) AS TABLE -- (lexicon, features): the segments that have features such as '+syllabic -long' or 'height>=1'
WITH
given(name, wanted) AS (
    SELECT lexicon, regexp_extract_all(replace(features, '−', '-'), '[^\s\[\],]+')
),
alphabet AS (
    SELECT inventory_id, wanted FROM given LEFT JOIN stored.lexicons l ON l.lexicon = name AND l.listed
    WHERE CASE WHEN l.listed THEN true
        ELSE error('Unknown lexicon ' || name || '. See the view lexicons.') END
),
terms AS (
    SELECT inventory_id, term, regexp_extract(term, '^[-+]?([^<>=]+)', 1) AS feature,
        CASE term[1] WHEN '+' THEN '>' WHEN '-' THEN '=' ELSE regexp_extract(term, '[<>=]+') END
            AS relation,
        coalesce(TRY_CAST(regexp_extract(term, '[<>=](\d+)$', 1) AS INTEGER), 0) AS bound
    FROM (SELECT inventory_id, unnest(wanted) AS term FROM alphabet)
),
shut_out AS (
    SELECT code FROM terms LEFT JOIN stored.levels USING (inventory_id, feature)
    WHERE CASE WHEN code IS NULL OR NOT regexp_full_match(term, '[-+][^<>=]+|[^-+][^<>=]*([<>]=?|=)\d{1,9}')
        THEN error('Unknown feature ' || term || '. Write + or -, and a name from the view features.')
        ELSE level IS NULL OR NOT contains(relation, ['<', '=', '>'][sign(level - bound) + 2]) END
)
SELECT segment, ipa FROM alphabet JOIN stored.segments USING (inventory_id)
WHERE code NOT IN (SELECT code FROM shut_out)
ORDER BY position;

CREATE OR REPLACE MACRO entries_with(lexicon, features, place := NULL) AS TABLE -- (lexicon, features, place := any): the entries whose base has a segment of a natural class; place 1 is its first segment and -1 its last
WITH
given(name, offset_) AS (SELECT lexicon, place::INTEGER),
wanted AS MATERIALIZED (
    SELECT a.lexicon_id, a.marks, offset_,
        string_agg(a.codes[list_position(a.symbols, segment)], '') AS members
    FROM given JOIN stored.alphabets a ON a.lexicon = name AND a.listed,
        natural_class(lexicon, features)
    GROUP BY ALL
)
SELECT shown.* FROM entries shown
JOIN given ON shown.lexicon = name
WHERE shown.item IN (
    SELECT item FROM (
        SELECT item, members,
            coalesce(translate(packed_base, marks, '')[offset_], packed_base) AS sought
        FROM wanted JOIN stored.entries USING (lexicon_id)
    )
    WHERE translate(sought, members, '') <> sought
)
ORDER BY shown.item;
