<?php

namespace Newsrec;

use WP_Post;

/**
 * The table of posts that newsrec has yet to hear of, with one row for each.
 *
 * A row holds no text, since a post is read when it is sent. Each change raises the row's `stamp`,
 * and a row is removed only under the stamp that was read, so a save during a send is sent too.
 */
final class Queue {
	public static function create(): void {
		global $wpdb;
		$table = self::table();
		$wpdb->query(
			"CREATE TABLE IF NOT EXISTS $table (
				post_id bigint unsigned NOT NULL PRIMARY KEY,
				guid varchar(255) NOT NULL,
				in_bulk tinyint NOT NULL,
				stamp bigint NOT NULL,
				not_before bigint NOT NULL DEFAULT 0,
				error varchar(500) NOT NULL DEFAULT '',
				KEY turn (in_bulk, stamp)
			) {$wpdb->get_charset_collate()}"
		);
	}

	/** Returns the time in microseconds. */
	public static function now(): int {
		return (int) ( microtime( true ) * 1e6 );
	}

	public static function add( WP_Post $post ): void {
		global $wpdb;
		$table = self::table();
		$wpdb->query(
			$wpdb->prepare(
				"INSERT INTO $table (post_id, guid, in_bulk, stamp) VALUES (%d, %s, 0, %d)
				ON DUPLICATE KEY UPDATE guid = VALUES(guid), in_bulk = 0, not_before = 0, error = '',
					stamp = GREATEST(stamp + 1, VALUES(stamp))",
				$post->ID,
				$post->guid,
				self::now()
			)
		);
	}

	/** Adds every post that meets an SQL condition, the newest first, behind editors' changes. */
	public static function add_in_bulk( string $condition = 'TRUE' ): void {
		global $wpdb;
		$table = self::table();
		$types = implode( "', '", esc_sql( Posts::types() ) );
		$wpdb->query(
			"INSERT INTO $table (post_id, guid, in_bulk, stamp)
			SELECT ID, guid, 1, -CAST(ID AS SIGNED) FROM $wpdb->posts
			WHERE post_type IN ('$types') AND post_status <> 'auto-draft' AND $condition
			ON DUPLICATE KEY UPDATE stamp = stamp + 1, not_before = 0, error = ''"
		);
	}

	/** @return object[] The rows whose turn it is. */
	public static function next( int $most ): array {
		global $wpdb;
		$table = self::table();
		$query = "SELECT * FROM $table WHERE not_before <= %d ORDER BY in_bulk, stamp LIMIT %d";
		return $wpdb->get_results( $wpdb->prepare( $query, time(), $most ) );
	}

	/** Returns the time at which a row may next be sent, or null if there is none. */
	public static function next_time(): ?int {
		global $wpdb;
		if ( self::next( 1 ) ) {
			return time();
		}
		$time = $wpdb->get_var( 'SELECT MIN(not_before) FROM ' . self::table() );
		return null === $time ? null : (int) $time;
	}

	public static function remove( object $row ): void {
		global $wpdb;
		$wpdb->delete( self::table(), self::as_read( $row ) );
	}

	/** Lets the other rows pass this one for a while, unless its post changes. */
	public static function postpone( object $row, int $seconds, string $error ): void {
		self::update( $row, [ 'not_before' => time() + $seconds, 'error' => mb_substr( $error, 0, 500 ) ] );
	}

	public static function resume( object $row ): void {
		self::update( $row, [ 'not_before' => 0, 'error' => '' ] );
	}

	public static function resume_all(): void {
		global $wpdb;
		$wpdb->query( 'UPDATE ' . self::table() . ' SET not_before = 0 WHERE not_before > 0' );
	}

	public static function length(): int {
		global $wpdb;
		return (int) $wpdb->get_var( 'SELECT COUNT(*) FROM ' . self::table() );
	}

	/** @return object[] The newest rows that were postponed. */
	public static function postponed( int $most ): array {
		global $wpdb;
		$table = self::table();
		$query = "SELECT * FROM $table WHERE error <> '' ORDER BY post_id DESC LIMIT %d";
		return $wpdb->get_results( $wpdb->prepare( $query, $most ) );
	}

	/** Takes the right to send, unless another request has it. It ends with the request at the latest. */
	public static function lock(): bool {
		global $wpdb;
		return '0' !== $wpdb->get_var( $wpdb->prepare( 'SELECT GET_LOCK(%s, 0)', self::lock_name() ) );
	}

	public static function unlock(): void {
		global $wpdb;
		$wpdb->query( $wpdb->prepare( 'SELECT RELEASE_LOCK(%s)', self::lock_name() ) );
	}

	private static function lock_name(): string {
		return 'newsrec-' . md5( DB_NAME . '.' . self::table() );
	}

	private static function update( object $row, array $values ): void {
		global $wpdb;
		$wpdb->update( self::table(), $values, self::as_read( $row ) );
	}

	private static function as_read( object $row ): array {
		return [ 'post_id' => $row->post_id, 'stamp' => $row->stamp ];
	}

	private static function table(): string {
		global $wpdb;
		return $wpdb->prefix . 'newsrec_queue';
	}
}
