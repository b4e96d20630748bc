-- A database of format 2, as the app wrote it. Never edit it: every later version must open it.
PRAGMA application_id = 1350136417;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE night_actions (
    night    INTEGER NOT NULL REFERENCES nights,
    number   INTEGER NOT NULL,
    at       TEXT NOT NULL,
    summary  TEXT NOT NULL,
    entry    INTEGER NOT NULL REFERENCES night_entries,
    progress TEXT NOT NULL,  -- the bets of the hand being played, or the payments of a finished night
    undoable INTEGER,        -- the number of the action that Undo would now take back
    PRIMARY KEY (night, number)
) WITHOUT ROWID;
INSERT INTO "night_actions" VALUES(1,1,'2026-12-25T07:45:07+00:00','The game starts: Zoë €20, Bo €20 and Cy €2.',1,'{"playing":[],"payments":[]}',NULL);
INSERT INTO "night_actions" VALUES(1,2,'2026-12-25T07:45:07+00:00','Cy deals hand 1. Everyone antes €0.50.',1,'{"playing":[{"do":"deal"}],"payments":[]}',2);
INSERT INTO "night_actions" VALUES(1,3,'2026-12-25T07:45:07+00:00','Zoë checks.',1,'{"playing":[{"do":"deal"},{"do":"check","player":"Zoë"}],"payments":[]}',3);
INSERT INTO "night_actions" VALUES(1,4,'2026-12-25T07:45:07+00:00','Bo bets €1.',1,'{"playing":[{"do":"deal"},{"do":"check","player":"Zoë"},{"do":"bet","player":"Bo"}],"payments":[]}',4);
INSERT INTO "night_actions" VALUES(1,5,'2026-12-25T07:45:07+00:00','Cy calls €1.',1,'{"playing":[{"do":"deal"},{"do":"check","player":"Zoë"},{"do":"bet","player":"Bo"},{"do":"call","player":"Cy"}],"payments":[]}',5);
INSERT INTO "night_actions" VALUES(1,6,'2026-12-25T07:45:07+00:00','Zoë folds.',1,'{"playing":[{"do":"deal"},{"do":"check","player":"Zoë"},{"do":"bet","player":"Bo"},{"do":"call","player":"Cy"},{"do":"fold","player":"Zoë"}],"payments":[]}',6);
INSERT INTO "night_actions" VALUES(1,7,'2026-12-25T07:45:07+00:00','Bo bets €1.',1,'{"playing":[{"do":"deal"},{"do":"check","player":"Zoë"},{"do":"bet","player":"Bo"},{"do":"call","player":"Cy"},{"do":"fold","player":"Zoë"},{"do":"bet","player":"Bo"}],"payments":[]}',7);
INSERT INTO "night_actions" VALUES(1,8,'2026-12-25T07:45:07+00:00','Cy calls €0.50, all in.',1,'{"playing":[{"do":"deal"},{"do":"check","player":"Zoë"},{"do":"bet","player":"Bo"},{"do":"call","player":"Cy"},{"do":"fold","player":"Zoë"},{"do":"bet","player":"Bo"},{"do":"call","player":"Cy"}],"payments":[]}',8);
INSERT INTO "night_actions" VALUES(1,9,'2026-12-25T07:45:07+00:00','The showdown. Bo takes €3.50 and Cy takes €1.50.',2,'{"playing":[],"payments":[]}',9);
INSERT INTO "night_actions" VALUES(1,10,'2026-12-25T07:45:07+00:00','Cy rebuys for €5.',3,'{"playing":[],"payments":[]}',10);
INSERT INTO "night_actions" VALUES(1,11,'2026-12-25T07:45:07+00:00','Paid in: Bo €3, Cy €3, Zoë €3.',3,'{"playing":[{"do":"paid","paid":{"Bo":6,"Cy":6,"Zoë":6}}],"payments":[]}',11);
INSERT INTO "night_actions" VALUES(1,12,'2026-12-25T07:45:07+00:00','The showdown. Bo takes €9.',4,'{"playing":[],"payments":[]}',12);
INSERT INTO "night_actions" VALUES(1,13,'2026-12-25T07:45:07+00:00','Hand 2 is corrected: Cy takes €3 and Zoë takes €6.',5,'{"playing":[],"payments":[]}',13);
INSERT INTO "night_actions" VALUES(1,14,'2026-12-25T07:45:07+00:00','Bo deals hand 3. Everyone antes €0.50.',5,'{"playing":[{"do":"deal"}],"payments":[]}',14);
INSERT INTO "night_actions" VALUES(1,15,'2026-12-25T07:45:07+00:00','Bo''s hand is folded (K12).',5,'{"playing":[{"do":"deal"},{"do":"forfeit","player":"Bo"}],"payments":[]}',15);
INSERT INTO "night_actions" VALUES(1,16,'2026-12-25T07:45:07+00:00','A misdeal: all chips go back, and the button stays (K12).',6,'{"playing":[],"payments":[]}',16);
INSERT INTO "night_actions" VALUES(1,17,'2026-12-25T07:45:07+00:00','Undone: A misdeal: all chips go back, and the button stays (K12).',5,'{"playing":[{"do":"deal"},{"do":"forfeit","player":"Bo"}],"payments":[]}',15);
INSERT INTO "night_actions" VALUES(1,18,'2026-12-25T07:45:07+00:00','A misdeal: all chips go back, and the button stays (K12).',7,'{"playing":[],"payments":[]}',18);
INSERT INTO "night_actions" VALUES(1,19,'2026-12-25T07:45:07+00:00','Di joins with €10.',8,'{"playing":[],"payments":[]}',19);
INSERT INTO "night_actions" VALUES(1,20,'2026-12-25T07:45:07+00:00','Di sits out.',9,'{"playing":[],"payments":[]}',20);
INSERT INTO "night_actions" VALUES(1,21,'2026-12-25T07:45:07+00:00','Di is back in.',10,'{"playing":[],"payments":[]}',21);
INSERT INTO "night_actions" VALUES(1,22,'2026-12-25T07:45:07+00:00','Di leaves with €10.',11,'{"playing":[],"payments":[]}',22);
INSERT INTO "night_actions" VALUES(1,23,'2026-12-25T07:45:07+00:00','Cy is now called Cyd.',12,'{"playing":[],"payments":[]}',23);
INSERT INTO "night_actions" VALUES(1,24,'2026-12-25T07:45:07+00:00','The game ends at the present stacks (K11).',13,'{"playing":[],"payments":[["Bo","Zoë",4,false],["Cyd","Zoë",1,false]]}',24);
INSERT INTO "night_actions" VALUES(1,25,'2026-12-25T07:45:07+00:00','Bo has paid Zoë €2.',13,'{"playing":[],"payments":[["Bo","Zoë",4,true],["Cyd","Zoë",1,false]]}',25);
INSERT INTO "night_actions" VALUES(2,1,'2026-12-25T07:45:08+00:00','The game starts with $20 each.',14,'{"playing":[],"payments":[]}',NULL);
INSERT INTO "night_actions" VALUES(2,2,'2026-12-25T07:45:08+00:00','Bo deals hand 1. Everyone antes $1.',14,'{"playing":[{"do":"deal"}],"payments":[]}',2);
INSERT INTO "night_actions" VALUES(2,3,'2026-12-25T07:45:08+00:00','Ann bets $1.',14,'{"playing":[{"do":"deal"},{"do":"bet","player":"Ann"}],"payments":[]}',3);
INSERT INTO "night_actions" VALUES(3,1,'2026-12-25T07:45:08+00:00','The game starts with $20 each.',15,'{"playing":[],"payments":[]}',NULL);
INSERT INTO "night_actions" VALUES(3,2,'2026-12-25T07:45:08+00:00','Stacks counted: Ann $25, Bo $15.',16,'{"playing":[],"payments":[["Bo","Ann",5,false]]}',2);
CREATE TABLE night_entries (
    id       INTEGER PRIMARY KEY,
    previous INTEGER REFERENCES night_entries,
    event    TEXT NOT NULL,
    books    TEXT NOT NULL
);
INSERT INTO "night_entries" VALUES(1,NULL,'{"summary":"The game starts: Zoë €20, Bo €20 and Cy €2.","actions":[],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":40,"bought":40,"cashed":0,"status":"in"},{"name":"Bo","stack":40,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":4,"bought":4,"cashed":0,"status":"in"}],"button":"Cy","hands_played":0,"ended":false}');
INSERT INTO "night_entries" VALUES(2,1,'{"summary":"Bo takes €3.50 and Cy takes €1.50.","actions":[{"do":"deal"},{"do":"check","player":"Zoë"},{"do":"bet","player":"Bo"},{"do":"call","player":"Cy"},{"do":"fold","player":"Zoë"},{"do":"bet","player":"Bo"},{"do":"call","player":"Cy"},{"do":"show","pyramids":{"Bo":"As / Kd Kc / 2c 3c 4c","Cy":"Qh / Ad Ah / 5s 7d 9h"}}],"result":{"payouts":{"Zoë":0,"Bo":7,"Cy":3},"paid":{"Zoë":1,"Bo":5,"Cy":4},"folded":["Zoë"],"pyramids":{"Bo":"As / Kd Kc / 2c 3c 4c","Cy":"Qh / Ad Ah / 5s 7d 9h"},"winners":{"top":["Bo"],"middle":["Cy"],"bottom":["Bo"]},"lines":["€0.50 goes back to Bo, uncalled (K9).","Pot of €4.50, between Bo and Cy.","Top: Bo''s ace beats queen (K6). €1.50 to Bo.","Middle: Cy''s pair of aces beats pair of kings (K6). €1.50 to Cy.","Bottom: Bo''s four-high straight flush beats nine-seven-five (K6). €1.50 to Bo.","In all: Bo €3.50, Cy €1.50."]}}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":39,"bought":40,"cashed":0,"status":"in"},{"name":"Bo","stack":42,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":3,"bought":4,"cashed":0,"status":"in"}],"button":"Zoë","hands_played":1,"ended":false}');
INSERT INTO "night_entries" VALUES(3,2,'{"summary":"Cy rebuys for €5.","actions":[{"do":"rebuy","player":"Cy","chips":10}],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":39,"bought":40,"cashed":0,"status":"in"},{"name":"Bo","stack":42,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Zoë","hands_played":1,"ended":false}');
INSERT INTO "night_entries" VALUES(4,3,'{"summary":"Bo takes €9.","actions":[{"do":"paid","paid":{"Bo":6,"Cy":6,"Zoë":6}},{"do":"winners","pots":[[["Bo"],["Bo"],["Bo"]]]}],"result":{"payouts":{"Bo":18,"Cy":0,"Zoë":0},"paid":{"Bo":6,"Cy":6,"Zoë":6},"folded":[],"pyramids":{},"winners":{"top":["Bo"],"middle":["Bo"],"bottom":["Bo"]},"lines":["Pot of €9, between Bo, Cy and Zoë.","Top: Bo has the best (K5). €3 to Bo.","Middle: Bo has the best (K5). €3 to Bo.","Bottom: Bo has the best (K5). €3 to Bo.","In all: Bo €9."]}}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":33,"bought":40,"cashed":0,"status":"in"},{"name":"Bo","stack":54,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":7,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":false}');
INSERT INTO "night_entries" VALUES(5,3,'{"summary":"Corrected: Cy takes €3 and Zoë takes €6.","actions":[{"do":"paid","paid":{"Bo":6,"Cy":6,"Zoë":6}},{"do":"winners","pots":[[["Zoë"],["Zoë"],["Cy"]]]}],"result":{"payouts":{"Bo":0,"Cy":6,"Zoë":12},"paid":{"Bo":6,"Cy":6,"Zoë":6},"folded":[],"pyramids":{},"winners":{"top":["Zoë"],"middle":["Zoë"],"bottom":["Cy"]},"lines":["Pot of €9, between Bo, Cy and Zoë.","Top: Zoë has the best (K5). €3 to Zoë.","Middle: Zoë has the best (K5). €3 to Zoë.","Bottom: Cy has the best (K5). €3 to Cy.","In all: Cy €3, Zoë €6."]}}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":45,"bought":40,"cashed":0,"status":"in"},{"name":"Bo","stack":36,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":false}');
INSERT INTO "night_entries" VALUES(6,5,'{"summary":"A misdeal: all chips go back, and the button stays (K12).","actions":[{"do":"deal"},{"do":"forfeit","player":"Bo"},{"do":"void"}],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":45,"bought":40,"cashed":0,"status":"in"},{"name":"Bo","stack":36,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":false}');
INSERT INTO "night_entries" VALUES(7,5,'{"summary":"A misdeal: all chips go back, and the button stays (K12).","actions":[{"do":"deal"},{"do":"forfeit","player":"Bo"},{"do":"void"}],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":45,"bought":40,"cashed":0,"status":"in"},{"name":"Bo","stack":36,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":false}');
INSERT INTO "night_entries" VALUES(8,7,'{"summary":"Di joins with €10.","actions":[{"do":"join","player":"Di","chips":20,"after":"Zoë"}],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":45,"bought":40,"cashed":0,"status":"in"},{"name":"Di","stack":20,"bought":20,"cashed":0,"status":"in"},{"name":"Bo","stack":36,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":false}');
INSERT INTO "night_entries" VALUES(9,8,'{"summary":"Di sits out.","actions":[{"do":"sit-out","player":"Di"}],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":45,"bought":40,"cashed":0,"status":"in"},{"name":"Di","stack":20,"bought":20,"cashed":0,"status":"away"},{"name":"Bo","stack":36,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":false}');
INSERT INTO "night_entries" VALUES(10,9,'{"summary":"Di is back in.","actions":[{"do":"sit-in","player":"Di"}],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":45,"bought":40,"cashed":0,"status":"in"},{"name":"Di","stack":20,"bought":20,"cashed":0,"status":"in"},{"name":"Bo","stack":36,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":false}');
INSERT INTO "night_entries" VALUES(11,10,'{"summary":"Di leaves with €10.","actions":[{"do":"leave","player":"Di"}],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":45,"bought":40,"cashed":0,"status":"in"},{"name":"Di","stack":0,"bought":20,"cashed":20,"status":"left"},{"name":"Bo","stack":36,"bought":40,"cashed":0,"status":"in"},{"name":"Cy","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":false}');
INSERT INTO "night_entries" VALUES(12,11,'{"summary":"Cy is now called Cyd.","actions":[{"do":"rename","player":"Cy","name":"Cyd"}],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":45,"bought":40,"cashed":0,"status":"in"},{"name":"Di","stack":0,"bought":20,"cashed":20,"status":"left"},{"name":"Bo","stack":36,"bought":40,"cashed":0,"status":"in"},{"name":"Cyd","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":false}');
INSERT INTO "night_entries" VALUES(13,12,'{"summary":"The game ends at the present stacks (K11).","actions":[{"do":"end"}],"result":null}','{"rules":{"ante":1,"bet":2,"deal":6,"money":{"symbol":"€","chip":50},"rebuys":true,"joining":true,"leaving":true},"players":[{"name":"Zoë","stack":45,"bought":40,"cashed":0,"status":"in"},{"name":"Di","stack":0,"bought":20,"cashed":20,"status":"left"},{"name":"Bo","stack":36,"bought":40,"cashed":0,"status":"in"},{"name":"Cyd","stack":13,"bought":14,"cashed":0,"status":"in"}],"button":"Bo","hands_played":2,"ended":true}');
INSERT INTO "night_entries" VALUES(14,NULL,'{"summary":"The game starts with $20 each.","actions":[],"result":null}','{"rules":{"ante":1,"bet":1,"deal":6,"money":{"symbol":"$","chip":100},"rebuys":false,"joining":true,"leaving":true},"players":[{"name":"Ann","stack":20,"bought":20,"cashed":0,"status":"in"},{"name":"Bo","stack":20,"bought":20,"cashed":0,"status":"in"}],"button":"Bo","hands_played":0,"ended":false}');
INSERT INTO "night_entries" VALUES(15,NULL,'{"summary":"The game starts with $20 each.","actions":[],"result":null}','{"rules":{"ante":1,"bet":1,"deal":6,"money":{"symbol":"$","chip":100},"rebuys":false,"joining":true,"leaving":true},"players":[{"name":"Ann","stack":20,"bought":20,"cashed":0,"status":"in"},{"name":"Bo","stack":20,"bought":20,"cashed":0,"status":"in"}],"button":"Bo","hands_played":0,"ended":false}');
INSERT INTO "night_entries" VALUES(16,15,'{"summary":"Stacks counted: Ann $25, Bo $15.","actions":[{"do":"count","stacks":{"Ann":25,"Bo":15}},{"do":"end"}],"result":null}','{"rules":{"ante":1,"bet":1,"deal":6,"money":{"symbol":"$","chip":100},"rebuys":false,"joining":true,"leaving":true},"players":[{"name":"Ann","stack":25,"bought":20,"cashed":0,"status":"in"},{"name":"Bo","stack":15,"bought":20,"cashed":0,"status":"in"}],"button":"Bo","hands_played":0,"ended":true}');
CREATE TABLE nights (
    id         INTEGER PRIMARY KEY,
    uid        TEXT NOT NULL UNIQUE,  -- travels with an export, so that a night is never imported twice
    started_at TEXT NOT NULL,
    settings   TEXT NOT NULL,
    discarded  INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "nights" VALUES(1,'e2d8fd7424604a0482f9757afdc9a65a','2026-12-25T07:45:07+00:00','{"scoring":"bets","buy_in":40}',0);
INSERT INTO "nights" VALUES(2,'cfdd35014485404baf99f48f26c79416','2026-12-25T07:45:08+00:00','{"scoring":"bets","buy_in":20}',0);
INSERT INTO "nights" VALUES(3,'ab228f12db4a40c4b6ae0816652d7217','2026-12-25T07:45:08+00:00','{"scoring":"stacks","buy_in":20}',0);
CREATE TABLE patience_games (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    source    TEXT NOT NULL,               -- table, camera, screen, or score where only that was given
    rules     TEXT NOT NULL,
    start     TEXT,                        -- a position on one line; NULL where only the score was given
    moves     TEXT NOT NULL DEFAULT '[]',  -- a JSON list, such as ["Ks", "draw 7h", "6d+7h"]
    revision  INTEGER NOT NULL DEFAULT 0,
    played_at TEXT NOT NULL,
    score     INTEGER NOT NULL,
    won       INTEGER NOT NULL,
    is_over   INTEGER NOT NULL,            -- by the rules
    ended     INTEGER NOT NULL DEFAULT 0,  -- by the player
    helped    INTEGER NOT NULL DEFAULT 0,  -- on the screen, with a hint or an undo
    deal      INTEGER,                     -- its number, if it is a numbered deal
    series    INTEGER REFERENCES patience_series ON DELETE SET NULL
, preset TEXT, follower TEXT);
INSERT INTO "patience_games" VALUES(1,'screen','standard','Rules: standard; Pyramid: 2h Ts Ks Qs 4s Qd Kc 4h Kd 7s 6s 8d 8c 5s Jd 5d 3s Jh Kh 3d Tc 2d Jc 6h 5h As Ad 9d; Stock: 2s 7d 3h 4d 9c Td 8s Js 9s Ac 6d 7h 8h 7c 6c 5c Qc 2c 3c Ah 9h Qh 4c Th','[]',0,'2026-12-25T07:45:08.074+00:00',0,0,0,0,0,30,NULL,NULL,NULL);
INSERT INTO "patience_games" VALUES(2,'screen','tuts-tomb','Rules: tuts-tomb; Pyramid: 2h Ts Ks Qs 4s Qd Kc 4h Kd 7s 6s 8d 8c 5s Jd 5d 3s Jh Kh 3d Tc 2d Jc 6h 5h As Ad 9d; Stock: 2s 7d 3h 4d 9c Td 8s Js 9s Ac 6d 7h 8h 7c 6c 5c Qc 2c 3c Ah 9h Qh 4c Th','["draw", "2d+Jc"]',0,'2026-12-25T07:45:08.090+00:00',2,0,0,0,0,30,1,NULL,NULL);
INSERT INTO "patience_games" VALUES(3,'screen','relaxed','Rules: relaxed; Pyramid: 2h Ts Ks Qs 4s Qd Kc 4h Kd 7s 6s 8d 8c 5s Jd 5d 3s Jh Kh 3d Tc 2d Jc 6h 5h As Ad 9d; Stock: 2s 7d 3h 4d 9c Td 8s Js 9s Ac 6d 7h 8h 7c 6c 5c Qc 2c 3c Ah 9h Qh 4c Th','[]',0,'2026-12-25T13:28:22.076+00:00',0,0,0,0,0,30,NULL,'standard',NULL);
CREATE TABLE patience_live_table (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    rules    TEXT NOT NULL,
    preset   TEXT,
    game     INTEGER REFERENCES patience_games ON DELETE SET NULL,
    follower TEXT  -- until the game has a row of its own
);
CREATE TABLE patience_series (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    rules      TEXT NOT NULL,
    deals      INTEGER NOT NULL,
    started_at TEXT NOT NULL
);
INSERT INTO "patience_series" VALUES(1,'tuts-tomb',2,'2026-12-25T07:45:08+00:00');
CREATE TRIGGER night_actions_are_never_changed BEFORE UPDATE ON night_actions
BEGIN SELECT raise(ABORT, 'night_actions is append-only'); END;
CREATE TRIGGER night_actions_are_never_deleted BEFORE DELETE ON night_actions
BEGIN SELECT raise(ABORT, 'night_actions is append-only'); END;
CREATE TRIGGER night_entries_are_never_changed BEFORE UPDATE ON night_entries
BEGIN SELECT raise(ABORT, 'night_entries is append-only'); END;
CREATE TRIGGER night_entries_are_never_deleted BEFORE DELETE ON night_entries
BEGIN SELECT raise(ABORT, 'night_entries is append-only'); END;
CREATE INDEX patience_games_of_series ON patience_games (series);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('patience_series',1);
INSERT INTO "sqlite_sequence" VALUES('patience_games',3);
COMMIT;
