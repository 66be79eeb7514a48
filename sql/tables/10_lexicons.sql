-- lexdb's own tables are in the schema "stored". The views in "main" are the way to read them.
-- No table has a key or an index: they would triple the file and slow every write.
CREATE SCHEMA stored;

CREATE TABLE stored.lexdb ( -- One row that marks this file as a lexdb store
    format INTEGER, -- Version of the tables' layout
    version VARCHAR, -- The lexdb that last defined the views and macros
    definitions VARCHAR -- Fingerprint of those definitions
);

CREATE TABLE stored.counters ( -- The last id that was given out, so that none is ever given twice
    counter VARCHAR, -- The column that the ids are for
    last INTEGER -- The highest id so far
);
INSERT INTO stored.counters VALUES ('lexicon_id', 0), ('run_id', 0);

CREATE TABLE stored.inventories ( -- Phoneme feature tables
    inventory_id INTEGER,
    inventory VARCHAR, -- Name of an inventory
    feature_names VARCHAR[], -- The features, in the table's order
    separator VARCHAR, -- What stands between the segments of a written word
    tokenizer VARCHAR, -- Regular expression that splits a transcription into aliases
    fingerprint VARCHAR -- SHA-256 of the content
);

CREATE TABLE stored.segments ( -- The segments and stress marks of each inventory
    inventory_id INTEGER,
    position INTEGER, -- Place in the inventory, from 1
    segment VARCHAR, -- The segment as transcriptions write it
    ipa VARCHAR, -- The segment in IPA
    role VARCHAR, -- consonant, vowel, stress or secondary
    sonority INTEGER, -- Higher is more sonorous
    feature_values INTEGER[], -- One per feature: 0 is minus, 1 is plus, null does not apply
    code VARCHAR, -- The one character that stands for it in a packed word
    aliases VARCHAR[] -- Every way to type it
);

CREATE TABLE stored.lexicons ( -- Lexicons and wug sets
    lexicon_id INTEGER,
    lexicon VARCHAR, -- Name of a lexicon or wug set
    kind VARCHAR, -- lexicon or wug set
    inventory_id INTEGER,
    source VARCHAR, -- The file that it was read from
    extras VARCHAR[], -- The source's other columns
    illicit VARCHAR[], -- Packed sequences that the language forbids
    fingerprint VARCHAR, -- SHA-256 of the content
    listed BOOLEAN, -- False once replaced or deleted; it stays while a run needs it
    created TIMESTAMP, -- When it was stored, in UTC
    follows VARCHAR -- For a wug set, the lexicon whose classes it has
);

CREATE TABLE stored.entries ( -- One row per base and derived form; imports add their own columns
    lexicon_id INTEGER,
    item INTEGER, -- Number of the entry, rising in the order of the source file
    lexeme INTEGER, -- The first item of the same word
    variant INTEGER, -- 1 for a lexeme's first derived form, 2 for its second
    base VARCHAR, -- Transcription of the base form
    derived VARCHAR, -- Transcription of the derived form
    base_spelling VARCHAR, -- Spelling of the base form
    derived_spelling VARCHAR, -- Spelling of the derived form
    class VARCHAR, -- Inflection class
    change VARCHAR, -- Its sites in order: … stays, a→b replaces, ≡ repeats a segment, and the rest is added
    frequency DOUBLE, -- Token frequency, as the source gives it
    guessed BOOLEAN, -- Whether lexdb guessed the transcription from the spelling
    packed_base VARCHAR, -- The base with one character per segment
    packed_syllabified VARCHAR, -- The packed base with a space between syllables
    packed_derived VARCHAR, -- The derived form with one character per segment
    packed_change VARCHAR -- The change with one character per segment
);

CREATE TABLE stored.imported_columns ( -- The columns that each import brought; their values are kept as text
    lexicon_id INTEGER,
    target VARCHAR, -- The table that has the column: entries or responses
    heading VARCHAR, -- Name of the column
    type VARCHAR -- What all its values are: BIGINT, DOUBLE or VARCHAR
);

CREATE TABLE stored.syllables ( -- The syllables of each entry's base
    lexicon_id INTEGER,
    item INTEGER,
    syllable INTEGER, -- Place in the word, from 1
    onset VARCHAR, -- The consonants before the nucleus
    nucleus VARCHAR, -- The syllable's vowel
    coda VARCHAR, -- The consonants after the nucleus
    stress BOOLEAN -- Whether it has primary stress
);
