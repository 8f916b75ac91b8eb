-- Writes epsg.txt from PROJ's copy of the EPSG dataset:
--
--   sqlite3 /usr/share/proj/proj.db < epsg.sql > epsg.txt

SELECT '# From IOGP''s EPSG Geodetic Parameter Dataset, ' || value || ', by epsg.sql.' FROM metadata WHERE key = 'EPSG.VERSION';

-- length CODE METRES NAME, and angle CODE RADIANS NAME. The database rounds the survey foot.
SELECT type || ' ' || code || ' ' || iif(code = 9003, '0.3048006096012192', conv_factor) || ' ' || name
FROM unit_of_measure
WHERE auth_name = 'EPSG' AND type IN ('length', 'angle') AND conv_factor IS NOT NULL AND name NOT LIKE '% per %' AND name NOT LIKE 'Bin %'
ORDER BY type DESC, code;

-- KIND UNIT FIRST-LAST...: the systems of each kind and unit. A unit with no size is a way to write degrees.
WITH systems AS (
	SELECT 'projected' AS kind, auth_name, code, coordinate_system_auth_name, coordinate_system_code FROM projected_crs
	UNION ALL SELECT replace(type, ' ', ''), auth_name, code, coordinate_system_auth_name, coordinate_system_code FROM geodetic_crs
	UNION ALL SELECT NULL, auth_name, code, coordinate_system_auth_name, coordinate_system_code FROM vertical_crs
), described AS (
	SELECT coalesce(s.kind, a.orientation) AS kind, iif(u.conv_factor IS NULL, 9122, u.code) AS unit, s.code
	FROM systems s
	JOIN axis a USING (coordinate_system_auth_name, coordinate_system_code)
	JOIN unit_of_measure u ON u.auth_name = a.uom_auth_name AND u.code = a.uom_code
	WHERE s.auth_name = 'EPSG' AND a.coordinate_system_order = 1
), runs AS (
	SELECT kind, unit, min(code) AS first, max(code) AS last
	FROM (SELECT *, code - row_number() OVER (PARTITION BY kind, unit ORDER BY code) AS run FROM described)
	GROUP BY kind, unit, run
)
SELECT kind || ' ' || unit || ' ' || group_concat(iif(first = last, first, first || '-' || last), ' ')
FROM (SELECT *, (row_number() OVER (PARTITION BY kind, unit ORDER BY first) - 1) / 20 AS line FROM runs ORDER BY kind, unit, first)
GROUP BY kind, unit, line;

-- compound VERTICAL CODE=HORIZONTAL...: the systems that join another to each vertical one.
SELECT 'compound ' || vertical_crs_code || ' ' || group_concat(code || '=' || horiz_crs_code, ' ')
FROM (SELECT *, (row_number() OVER (PARTITION BY vertical_crs_code ORDER BY code) - 1) / 16 AS line FROM compound_crs WHERE auth_name = 'EPSG' ORDER BY code)
GROUP BY vertical_crs_code, line;
