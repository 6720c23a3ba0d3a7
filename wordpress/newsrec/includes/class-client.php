<?php

namespace Newsrec;

use WP_Error;

/** Calls newsrec's API, and puts any failure into words. */
final class Client {
	private const TIMEOUT_SECONDS = 20;

	private string $address;
	private string $key;

	public function __construct( string $address, string $key ) {
		$this->address = $address;
		$this->key     = $key;
	}

	/**
	 * Asks for what the plug-in and the widget need on this site.
	 *
	 * @return array|WP_Error The `script`, the `public_key`, the `meta_keys` to send, and any `warning`.
	 */
	public function connect() {
		$body = [ 'site' => home_url(), 'address' => $this->address ];
		return $this->post( 'hooks/wordpress/connection', $body, 'public_key' );
	}

	/**
	 * Sends posts as they were at `$read_at`, in microseconds.
	 *
	 * @return array|WP_Error The `posts`, in order, each with its `article_id` and `error`.
	 */
	public function send( array $posts, int $read_at ) {
		$body = [ 'site' => home_url(), 'read_at' => $read_at, 'posts' => $posts ];
		return $this->post( 'hooks/wordpress', $body, 'posts' );
	}

	/** @return array|WP_Error An answer that has the expected field, or an error coded by status. */
	private function post( string $route, array $body, string $expected ) {
		$response = wp_remote_post(
			"$this->address/api/v1/$route",
			[
				'headers'     => [
					'Authorization' => "Bearer $this->key",
					'Content-Type'  => 'application/json',
				],
				'body'        => wp_json_encode( $body, JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES ),
				'timeout'     => self::TIMEOUT_SECONDS,
				'redirection' => 0, // A redirect would take the key along.
			]
		);
		if ( is_wp_error( $response ) ) {
			/* translators: 1: an address, 2: a network error */
			$words = __( 'Nothing answers at %1$s. Check the address, and that newsrec is running. (%2$s)', 'newsrec' );
			return new WP_Error( 'unreachable', sprintf( $words, $this->address, $response->get_error_message() ) );
		}
		$status = (int) wp_remote_retrieve_response_code( $response );
		$answer = json_decode( wp_remote_retrieve_body( $response ), true );
		if ( 200 === $status && isset( $answer[ $expected ] ) ) {
			return $answer;
		}
		$detail = is_string( $answer['detail'] ?? null ) ? $answer['detail'] : '';
		return new WP_Error( $status, $this->explained( $status, $detail, $response ) );
	}

	private function explained( int $status, string $detail, array $response ): string {
		if ( $detail && 401 === $status ) {
			return __( 'newsrec doesn’t know this key, or it has been revoked. Make one with: newsrec key create wordpress', 'newsrec' );
		}
		if ( $detail && 404 !== $status ) {
			/* translators: %s: newsrec's own words */
			return sprintf( __( 'newsrec says: %s', 'newsrec' ), $detail );
		}
		$location = wp_remote_retrieve_header( $response, 'location' );
		if ( $location && is_string( $location ) ) {
			/* translators: 1 and 2: addresses */
			$words = __( '%1$s redirects to %2$s. Give the address at which newsrec itself answers.', 'newsrec' );
			return sprintf( $words, $this->address, strstr( "$location/api/v1/", '/api/v1/', true ) );
		}
		$words = $status >= 500
			/* translators: 1: an address, 2: an HTTP status */
			? __( '%1$s answers with status %2$d. Check that newsrec is running.', 'newsrec' )
			/* translators: 1: an address, 2: an HTTP status */
			: __( '%1$s answers with status %2$d, and not as newsrec does. Check the address, and that newsrec is up to date.', 'newsrec' );
		return sprintf( $words, $this->address, $status );
	}
}
