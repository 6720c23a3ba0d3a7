<?php

namespace Newsrec;

/**
 * Runs the sender in a request that the site makes to itself, so that nobody waits for newsrec.
 *
 * WP-Cron may be off, and starts once a minute at most. So the time of the next try is kept in an
 * option, and the first request of any kind that ends after that time starts it.
 */
final class Background {
	private const IF_LOST_SECONDS = 30;

	private static bool $is_wanted = false;

	public static function register(): void {
		add_action( 'wp_loaded', [ self::class, 'answer_own_request' ], PHP_INT_MAX );
		add_action( 'shutdown', [ self::class, 'request_ended' ], PHP_INT_MAX );
	}

	public static function send_after_request(): void {
		self::$is_wanted = true;
	}

	/** Returns the time of the next try. */
	public static function due(): int {
		return (int) get_option( 'newsrec_due' );
	}

	/** Says whether the site answers its own requests, which starts the sender if it does. */
	public static function is_reachable(): bool {
		return 202 === wp_remote_retrieve_response_code( self::call_self( true ) );
	}

	public static function request_ended(): void {
		if ( ! self::may_send() || ! ( self::$is_wanted || self::due() <= time() ) ) {
			return;
		}
		self::set_due( time() + self::IF_LOST_SECONDS );
		if ( ! self::finish_response() ) {
			self::call_self_without_waiting();
		} elseif ( ! self::is_reachable() ) {
			self::send();
		}
	}

	public static function answer_own_request(): void {
		$token = $_POST['newsrec_send'] ?? null;
		if ( ! is_string( $token ) || ! hash_equals( self::token(), $token ) ) {
			return;
		}
		ignore_user_abort( true );
		status_header( 202 );
		header( 'Content-Length: 0' );
		header( 'Connection: close' );
		wp_ob_end_flush_all();
		flush();
		self::finish_response();
		if ( self::may_send() ) {
			self::send();
		}
		exit;
	}

	/** Sends one batch here and now. If more are ready, another request follows this one. */
	public static function send(): void {
		$wait = Sender::send_batch();
		if ( null === $wait ) {
			self::set_due( time() + self::IF_LOST_SECONDS );
			return;
		}
		// Only now that the lock is free, or a post that was saved meanwhile would be left to wait.
		$next = min( Queue::next_time() ?? PHP_INT_MAX, time() + HOUR_IN_SECONDS );
		self::set_due( max( $next, time() + $wait ) );
		if ( ! $wait && $next <= time() ) {
			self::send_after_request();
		}
	}

	private static function may_send(): bool {
		return ! wp_installing() && Settings::works();
	}

	private static function set_due( int $time ): void {
		update_option( 'newsrec_due', $time );
	}

	/** Ends the response if PHP has a way to, and returns whether nobody is waiting any more. */
	private static function finish_response(): bool {
		foreach ( [ 'fastcgi_finish_request', 'litespeed_finish_request' ] as $finish ) {
			if ( function_exists( $finish ) ) {
				// An open session would hold up the same person's next request.
				function_exists( 'session_write_close' ) && session_write_close();
				$finish();
				return true;
			}
		}
		return 'cli' === PHP_SAPI || wp_doing_cron();
	}

	/** Uses a plain socket, since cURL waits up to a second for an answer even when told not to block. */
	private static function call_self_without_waiting(): void {
		$use_socket = static function ( $url, $headers, $data, $type, &$options ) {
			$class = 'WpOrg\Requests\Transport\Fsockopen'; // Its name since WordPress 6.2.

			$options['transport']       = class_exists( $class ) ? $class : 'Requests_Transport_fsockopen';
			$options['connect_timeout'] = 1;
		};
		add_action( 'requests-requests.before_request', $use_socket, 10, 5 );
		self::call_self( false );
		remove_action( 'requests-requests.before_request', $use_socket );
	}

	/** @return array|\WP_Error The response, if it was waited for. */
	private static function call_self( bool $blocking ) {
		$options = [
			'body'        => [ 'newsrec_send' => self::token() ],
			'blocking'    => $blocking,
			'timeout'     => $blocking ? 5 : 1,
			'redirection' => 0,
			'sslverify'   => apply_filters( 'https_local_ssl_verify', false ),
		];
		// Not admin-ajax.php: some plug-ins add their shortcodes and paywalls only outside the admin.
		return wp_remote_post( site_url( 'index.php' ), $options );
	}

	private static function token(): string {
		return wp_hash( 'newsrec_send' );
	}
}
