<?php

namespace Newsrec;

use WP_Post;
use WP_User;

/** Queues a post whenever WordPress changes anything that its article is made from. */
final class Changes {
	public static function register( string $plugin ): void {
		add_action( 'transition_post_status', [ self::class, 'status_set' ], 10, 3 );
		// The block editor's terms, picture and fields are saved between that hook and this one.
		add_action( 'wp_after_insert_post', [ self::class, 'saved' ], PHP_INT_MAX, 4 );
		add_action( 'after_delete_post', fn( $id, $post ) => self::changed( $post ), 10, 2 );
		add_action( 'newsrec_post_changed', [ self::class, 'changed' ] );
		foreach ( [ 'set_object_terms' => 3, 'deleted_term_relationships' => 2 ] as $hook => $place ) {
			add_action( $hook, fn( ...$given ) => self::terms_set( $given[0], $given[ $place ] ), 10, 4 );
		}
		foreach ( [ 'added_post_meta', 'updated_post_meta', 'deleted_post_meta' ] as $hook ) {
			add_action( $hook, [ self::class, 'meta_set' ], 10, 3 );
		}
		add_action( 'edited_term', [ self::class, 'term_edited' ], 10, 2 );
		add_action( 'profile_update', [ self::class, 'user_edited' ], 10, 2 );
		add_action( 'permalink_structure_changed', fn() => self::all_changed() );
		register_activation_hook( $plugin, fn() => self::all_changed() );
	}

	/** @param int|WP_Post|null $post A post that newsrec may have, or should have. */
	public static function changed( $post ): void {
		$post = $post ? get_post( $post ) : null;
		if ( $post && 'publish' === $post->post_status ) {
			self::queue( $post );
		}
	}

	/** Queues every post that meets an SQL condition. */
	public static function all_changed( string $condition = 'TRUE' ): void {
		if ( Settings::is_connected() ) {
			Queue::add_in_bulk( $condition );
			Background::send_after_request();
		}
	}

	public static function status_set( string $status, string $old_status, WP_Post $post ): void {
		if ( in_array( 'publish', [ $status, $old_status ], true ) ) {
			self::queue( $post );
		}
	}

	public static function saved( $id, $post, $is_update, $before ): void {
		self::changed( $before );
		self::changed( $post );
	}

	public static function meta_set( $meta_id, $post_id, $key ): void {
		if ( '_thumbnail_id' === $key ) {
			self::changed( $post_id );
		}
	}

	public static function term_edited( $term_id, $term_taxonomy_id ): void {
		global $wpdb;
		$posts = "SELECT object_id FROM $wpdb->term_relationships WHERE term_taxonomy_id = %d";
		self::all_changed( $wpdb->prepare( "ID IN ($posts)", $term_taxonomy_id ) );
	}

	public static function user_edited( $id, $before ): void {
		if ( $before instanceof WP_User && get_userdata( $id )->display_name !== $before->display_name ) {
			self::all_changed( 'post_author = ' . (int) $id );
		}
	}

	private static function terms_set( $object_id, $taxonomy ): void {
		if ( is_taxonomy_viewable( $taxonomy ) ) {
			self::changed( $object_id );
		}
	}

	private static function queue( WP_Post $post ): void {
		if ( Settings::is_connected() && in_array( $post->post_type, Posts::types(), true ) ) {
			Queue::add( $post );
			Background::send_after_request();
		}
	}
}
