CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT NOT NULL UNIQUE);
CREATE TABLE sessions (token TEXT PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (id));
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    number TEXT NOT NULL UNIQUE,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    status TEXT NOT NULL,
    total_cents INTEGER NOT NULL
);
CREATE TABLE refunds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    order_id INTEGER NOT NULL REFERENCES orders (id),
    amount_cents INTEGER NOT NULL
);
CREATE TABLE receipts (id INTEGER PRIMARY KEY AUTOINCREMENT, order_id INTEGER NOT NULL REFERENCES orders (id));
INSERT INTO customers VALUES (1, 'Ada Park', 'ada@example.com'), (2, 'Ben Ortiz', 'ben@example.com');
INSERT INTO orders VALUES
    (11, 'A-1001', 1, 'paid', 4000),
    (13, 'A-1003', 1, 'paid', 2500),
    (21, 'A-2001', 2, 'paid', 9000);
