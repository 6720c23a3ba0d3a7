<?php

namespace Newsrec;

use Throwable;
use WP_Error;

/** Sends the queue's next batch to newsrec, and keeps note of how that went. */
final class Sender {
	private const BATCH_POSTS   = 100;
	private const BATCH_BYTES   = 900_000; // Under what nginx takes by default.
	private const BATCH_SECONDS = 5;

	private const FIRST_WAIT_SECONDS   = 5;
	private const LONGEST_WAIT_SECONDS = 300;

	// The statuses that one post may be to blame for, as when a firewall dislikes its text.
	private const POSTS_FAULT = [ 400, 403, 406, 413, 500 ];

	private const AT_FIRST = [
		'sent_at'     => 0,
		'error'       => '',
		'failed_at'   => 0,
		'failures'    => 0, // In a row.
		'batch_posts' => self::BATCH_POSTS,
	];

	/** Returns how the last sends went. */
	public static function status(): array {
		return get_option( 'newsrec_status', [] ) + self::AT_FIRST;
	}

	/** Returns the seconds to wait before the next batch, or null if another request is sending. */
	public static function send_batch(): ?int {
		if ( ! Queue::lock() ) {
			return null;
		}
		try {
			$rows = Queue::next( self::status()['batch_posts'] );
			return $rows ? self::send( $rows ) : 0;
		} finally {
			Queue::unlock();
		}
	}

	private static function send( array $rows ): int {
		$read_at = Queue::now();
		$posts   = self::rendered( $rows );
		$rows    = array_values( array_intersect_key( $rows, $posts ) );
		$client  = new Client( Settings::get( 'address' ), Settings::get( 'key' ) );
		$answer  = $client->send( array_values( $posts ), $read_at );
		if ( is_wp_error( $answer ) ) {
			return self::failed( $rows, $answer );
		}
		foreach ( $answer['posts'] as $place => $result ) {
			self::settle( $rows[ $place ], $result );
		}
		$batch_posts = min( 2 * self::status()['batch_posts'], self::BATCH_POSTS );
		self::note( [ 'sent_at' => time(), 'failures' => 0, 'batch_posts' => $batch_posts ] );
		return 0;
	}

	/** Returns the seconds to wait. If a post may be to blame, batches are halved until it is alone. */
	private static function failed( array $rows, WP_Error $error ): int {
		if ( $rows && in_array( $error->get_error_code(), self::POSTS_FAULT, true ) ) {
			if ( count( $rows ) > 1 ) {
				self::note( [ 'batch_posts' => intdiv( count( $rows ), 2 ) ] );
				return 0;
			}
			Queue::postpone( $rows[0], $rows[0]->error ? self::LONGEST_WAIT_SECONDS : 30, $error->get_error_message() );
		}
		$failures = self::status()['failures'];
		self::note( [ 'error' => $error->get_error_message(), 'failed_at' => time(), 'failures' => $failures + 1 ] );
		return min( self::FIRST_WAIT_SECONDS * 2 ** $failures, self::LONGEST_WAIT_SECONDS );
	}

	private static function settle( object $row, array $result ): void {
		if ( $result['error'] ) {
			Queue::postpone( $row, DAY_IN_SECONDS, $result['error'] );
			return;
		}
		if ( null !== $result['article_id'] && get_post( $row->post_id ) ) {
			update_post_meta( $row->post_id, Posts::ARTICLE_ID, wp_slash( $result['article_id'] ) );
		}
		Queue::remove( $row );
	}

	/** Returns as many of the rows' posts as fit in a batch, as a visitor sees them, keyed as the rows are. */
	private static function rendered( array $rows ): array {
		$user     = get_current_user_id();
		$deadline = time() + self::BATCH_SECONDS;
		$posts    = [];
		$bytes    = 0;
		wp_set_current_user( 0 );
		rest_get_server(); // Other plug-ins add their filters when it starts.
		foreach ( $rows as $place => $row ) {
			$post   = self::rendered_safely( $row );
			$bytes += strlen( wp_json_encode( $post ) );
			if ( $posts && ( $bytes > self::BATCH_BYTES || time() > $deadline ) ) {
				break;
			}
			$posts += $post ? [ $place => $post ] : [];
		}
		wp_set_current_user( $user );
		return $posts;
	}

	/** Returns a row's post. The row is postponed meanwhile, in case a shortcode in it ends PHP. */
	private static function rendered_safely( object $row ): ?array {
		$error = __( 'PHP stopped while it rendered this post.', 'newsrec' );
		Queue::postpone( $row, $row->error ? HOUR_IN_SECONDS : self::LONGEST_WAIT_SECONDS, $error );
		ob_start();
		try {
			$post = Posts::rendered( $row->post_id, $row->guid );
			Queue::resume( $row );
			return $post;
		} catch ( Throwable $thrown ) {
			Queue::postpone( $row, HOUR_IN_SECONDS, "$error {$thrown->getMessage()}" );
			return null;
		} finally {
			ob_end_clean();
		}
	}

	private static function note( array $news ): void {
		update_option( 'newsrec_status', $news + self::status(), false );
	}
}
