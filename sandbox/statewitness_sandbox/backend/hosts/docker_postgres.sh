# The program of a PostgreSQL container: it starts a new server, and copies the snapshot into it.
# It takes the place of the image's entry point, so it needs only the user postgres and the server's programs.
set -eu
for folder in /usr/lib/postgresql/*/bin; do PATH=$folder:$PATH; done
cd /var/lib/postgresql

initdb --pgdata statewitness --username "$SUPERUSER" --auth-local trust --auth-host md5 \
    --encoding UTF8 --locale C --no-sync >/dev/null
postgres -D statewitness -h 127.0.0.1 -p 5432 -k /tmp -c fsync=off -c full_page_writes=off \
    -c synchronous_commit=off -c log_min_messages=fatal -c log_checkpoints=off &
server=$!

PGPASSWORD=$PASSWORD pg_dumpall --dbname "$SOURCE" --database "$DATABASE" --roles-only --no-role-passwords >roles.sql
PGPASSWORD=$PASSWORD pg_dump --dbname "$SOURCE" --create --no-tablespaces --no-publications --no-subscriptions \
    --no-security-labels >snapshot.sql

export PGHOST=/tmp PGPORT=5432 PGUSER="$SUPERUSER" PGDATABASE=postgres
until pg_isready --quiet; do
    kill -0 "$server"
    sleep 0.05
done
# Not all of these can work: one role exists already, and a hosted server has settings of its own.
psql --no-psqlrc --file roles.sql --command 'ALTER ROLE CURRENT_USER LOGIN' >/dev/null 2>&1
psql --no-psqlrc --set ON_ERROR_STOP=1 --set "role=$ROLE" --file snapshot.sql --file - >/dev/null <<'SQL'
\set password `printenv PASSWORD`
SET password_encryption = md5;
ALTER ROLE :"role" PASSWORD :'password';
ANALYZE;
SQL
rm roles.sql snapshot.sql

echo "$READY"
wait "$server"
