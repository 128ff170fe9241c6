-- A store of format 2, which every release must open. Never edit this: a new format gets a file of its own.
PRAGMA application_id = 1349870443;
PRAGMA user_version = 2;
CREATE TABLE study (setting TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE scenarios (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, planned INTEGER NOT NULL);
CREATE TABLE parameters (scenario_id INTEGER NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, digest TEXT,
                         PRIMARY KEY (scenario_id, name));
CREATE TABLE metrics (id INTEGER PRIMARY KEY, name TEXT NOT NULL, is_output INTEGER NOT NULL, UNIQUE (name, is_output));
CREATE TABLE runs (replication INTEGER NOT NULL, scenario_id INTEGER NOT NULL, fingerprint TEXT NOT NULL, error TEXT,
                   PRIMARY KEY (replication, scenario_id)) WITHOUT ROWID;
CREATE TABLE run_values (replication INTEGER NOT NULL, scenario_id INTEGER NOT NULL, position INTEGER NOT NULL,
                         metric_id INTEGER NOT NULL, value REAL,
                         PRIMARY KEY (replication, scenario_id, position)) WITHOUT ROWID;
CREATE VIEW results AS
    SELECT scenarios.name AS scenario, replication, metrics.name AS metric, value
    FROM run_values JOIN scenarios ON scenarios.id = scenario_id JOIN metrics ON metrics.id = metric_id;

INSERT INTO study VALUES ('model', 'bank'), ('seed', '18446744073709551615'), ('warmup', '0.5'), ('until', 'never'),
                         ('unit_nanoseconds', '60000000000'), ('build', '0123456789abcdef');
INSERT INTO scenarios VALUES (0, 'two', 2), (1, 'three', 2);
INSERT INTO parameters VALUES (0, 'tellers', '2', NULL), (0, 'rota', 'rota.csv', 'fedcba9876543210'),
                              (1, 'tellers', '3', NULL), (1, 'rota', '', NULL);
INSERT INTO metrics VALUES (1, 'tellers.mean_wait', 0), (2, 'profit', 1);
INSERT INTO runs VALUES (1, 0, 'ffffffffffffffff', NULL), (2, 0, '0000000000000000', 'it broke'),
                        (1, 1, '0000000000000001', NULL);
INSERT INTO run_values VALUES (1, 0, 0, 2, 0.1), (1, 0, 1, 1, NULL), (1, 1, 0, 2, -7), (1, 1, 1, 1, 1e-300);

CREATE TABLE metric_meanings (metric_id INTEGER PRIMARY KEY, element TEXT NOT NULL, row TEXT, role TEXT NOT NULL,
                              unit TEXT NOT NULL, line TEXT NOT NULL, hidden INTEGER NOT NULL);
CREATE TABLE outputs (scenario_id INTEGER NOT NULL, metric_id INTEGER NOT NULL, label TEXT NOT NULL,
                      unit TEXT NOT NULL, at_least REAL, at_most REAL, PRIMARY KEY (scenario_id, metric_id));
CREATE TABLE record_tables (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE record_columns (table_id INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,
                             is_text INTEGER NOT NULL, PRIMARY KEY (table_id, position));
CREATE TABLE recorded_runs (replication INTEGER NOT NULL, scenario_id INTEGER NOT NULL, choice TEXT NOT NULL,
                            PRIMARY KEY (replication, scenario_id, choice)) WITHOUT ROWID;
CREATE TABLE rows_1 (scenario_id INTEGER NOT NULL, replication INTEGER NOT NULL, position INTEGER NOT NULL,
                     c0 INTEGER, c1 TEXT, c2 REAL, PRIMARY KEY (scenario_id, replication, position)) WITHOUT ROWID;
CREATE VIEW "records_visits" AS
    SELECT scenarios.name AS scenario, replication, c0 AS "finished", c1 AS "class", c2 AS "stay"
    FROM rows_1 CROSS JOIN scenarios ON scenarios.id = scenario_id ORDER BY scenario_id, replication, position;

INSERT INTO metrics VALUES (3, 'stay_by_hour[08].mean', 0);
INSERT INTO run_values VALUES (1, 1, 2, 3, 12.5);
INSERT INTO metric_meanings VALUES (1, 'tellers', NULL, 'mean_wait', 'time', 'main', 0),
                                   (2, '', NULL, 'other', 'none', 'main', 0),
                                   (3, 'stay_by_hour', '08', 'other', 'time', 'main', 0);
INSERT INTO outputs VALUES (1, 2, 'Profit', 'pounds', 0, NULL);
INSERT INTO record_tables VALUES (1, 'visits');
INSERT INTO record_columns VALUES (1, 0, 'finished', 0), (1, 1, 'class', 1), (1, 2, 'stay', 0);
INSERT INTO rows_1 VALUES (0, 1, 0, 1, 'minor', 2.5), (1, 1, 0, 0, 'major', NULL);
INSERT INTO recorded_runs VALUES (1, 0, ''), (1, 1, '');
