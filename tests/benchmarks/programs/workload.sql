-- Inserts, indexes, joins, groups, sorts, searches and updates. The table `size` says how many orders there are.
CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer INTEGER, item TEXT, price REAL, amount INTEGER);
BEGIN;
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000)
INSERT INTO customers SELECT n, printf('customer %d', n * 7919 % 1009), 'city ' || (n % 37) FROM numbers;
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < (SELECT rows FROM size))
INSERT INTO orders SELECT n, n * 31 % 1000 + 1, 'item ' || (n * 7919 % 5003), n % 800 / 8.0, n % 7 FROM numbers;
COMMIT;
CREATE INDEX by_customer ON orders(customer, amount);
CREATE INDEX by_item ON orders(item);
SELECT city, count(*), sum(price * amount) FROM orders JOIN customers ON customer = customers.id GROUP BY city;
SELECT count(*), max(price) FROM orders WHERE item LIKE '%12%' AND amount BETWEEN 2 AND 5;
SELECT item, price FROM orders ORDER BY price * amount DESC, item LIMIT 5;
SELECT count(DISTINCT item) FROM orders AS o WHERE price > (SELECT amount * 9 FROM orders WHERE id = o.id / 2);
UPDATE orders SET amount = amount + 1, price = price * 1.25 WHERE id % 3 = 0;
DELETE FROM orders WHERE amount = 3;
SELECT count(*), sum(amount), sum(length(upper(item))) FROM orders;
