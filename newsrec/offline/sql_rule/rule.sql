-- Each reader's best articles. It is given these tables, with all labels in lower case:
--   articles(article, id, category, publisher, score, hours_old)
--   keywords(article, keyword)
--   relevances(reader_id, kind, value, relevance)
--   seen(reader_id, article): what the reader has read, disliked or been shown
WITH based AS (
  -- An article's base is its score against the best of its category, out of 1000.
  SELECT article, category, publisher,
    CASE WHEN MAX(score) OVER its > 0 THEN 1000 * score / MAX(score) OVER its ELSE 0 END AS base
  FROM articles
  WINDOW its AS (PARTITION BY category)
),
shelved AS (
  -- The articles of one category and publisher stand in the same order for every reader.
  SELECT *, DENSE_RANK() OVER (ORDER BY category, publisher) AS shelf,
    ROW_NUMBER() OVER (PARTITION BY category, publisher ORDER BY base DESC, article) AS place
  FROM based
),
seen_shelves AS (
  SELECT reader_id, shelf, COUNT(*) AS gone FROM seen JOIN shelved USING (article) GROUP BY 1, 2
),
wanted AS (
  -- The shelves for which a reader has both relevances. `beaten` counts those that are sure
  -- to offer something better, so only the first few places of the first few can win.
  SELECT c.reader_id, s.shelf, COALESCE(gone, 0) AS gone,
    c.relevance AS category_relevance, p.relevance AS publisher_relevance,
    COUNT(CASE WHEN gone IS NULL THEN 1 END) OVER (
      PARTITION BY c.reader_id ORDER BY s.base * ((c.relevance + p.relevance) / 2) DESC, s.article
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) AS beaten
  FROM relevances c
  JOIN shelved s ON s.place = 1 AND s.category = c.value
  JOIN relevances p ON p.reader_id = c.reader_id AND p.kind = 'publisher' AND p.value = s.publisher
  LEFT JOIN seen_shelves g ON g.reader_id = c.reader_id AND g.shelf = s.shelf
  WHERE c.kind = 'category' AND c.relevance > 0 AND p.relevance > 0
),
keen AS (
  SELECT reader_id, value AS keyword, :keyword_bonus * relevance AS bonus
  FROM relevances WHERE kind = 'keyword' AND value <> ''
),
racks AS (
  -- A rack is a whole shelf, or those of its articles that have a keyword.
  SELECT shelf, '' AS keyword, article, base, place FROM shelved
  UNION ALL
  SELECT shelf, keyword, article, base,
    ROW_NUMBER() OVER (PARTITION BY shelf, keyword ORDER BY place)
  FROM shelved JOIN keywords USING (article) WHERE keyword IN (SELECT keyword FROM keen)
),
reaches AS (
  -- How far into each rack a reader's winners may stand.
  SELECT reader_id, shelf, category_relevance, publisher_relevance,
    '' AS keyword, 0 AS bonus, :top + gone - beaten AS depth
  FROM wanted WHERE beaten < :top
  UNION ALL
  SELECT reader_id, shelf, category_relevance, publisher_relevance, keyword, bonus, :top + gone
  FROM wanted JOIN keen USING (reader_id)
),
fronts AS (
  -- Readers join these by equality. Comparing places would take each of them past whole racks.
  SELECT DISTINCT shelf, keyword, depth, article, base
  FROM (SELECT DISTINCT shelf, keyword, depth FROM reaches) needed
  JOIN racks USING (shelf, keyword) WHERE place <= depth
),
contenders AS (
  -- An article's most relevant keyword earns it a bonus.
  SELECT reader_id, article, base, category_relevance, publisher_relevance,
    MAX(bonus) AS keyword_bonus
  FROM reaches JOIN fronts USING (shelf, keyword, depth)
  GROUP BY 1, 2, 3, 4, 5
)
SELECT c.*, base * ((category_relevance + publisher_relevance) / 2) + keyword_bonus AS score
FROM contenders c
LEFT JOIN seen ON seen.reader_id = c.reader_id AND seen.article = c.article
WHERE seen.article IS NULL
