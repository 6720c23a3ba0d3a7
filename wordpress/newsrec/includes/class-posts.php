<?php

namespace Newsrec;

use WP_Post;
use WP_REST_Attachments_Controller;
use WP_REST_Controller;
use WP_REST_Posts_Controller;
use WP_REST_Request;
use WP_REST_Terms_Controller;
use WP_REST_Users_Controller;

/** Says which posts are articles, and renders them as the REST API does. */
final class Posts {
	/** The meta key for the id of a post's article, which is the post's own unless that was taken. */
	public const ARTICLE_ID = '_newsrec_article';

	// The last three come from plug-ins.
	private const FIELDS = 'id,type,status,link,date_gmt,modified_gmt,title,content,excerpt,'
		. 'categories,tags,featured_media,class_list,authors,coauthors,lang';

	/** @return string[] The post types whose posts are articles. */
	public static function types(): array {
		return (array) apply_filters( 'newsrec_post_types', [ 'post' ] );
	}

	public static function is_public( WP_Post $post ): bool {
		return 'publish' === $post->post_status
			&& '' === $post->post_password
			&& in_array( $post->post_type, self::types(), true );
	}

	/** Returns a post as it is now. Of one that is gone or isn't public, it gives only the ids. */
	public static function rendered( int $id, string $guid ): array {
		// This request may have read the post before another one changed it.
		wp_cache_delete( $id, 'posts' );
		wp_cache_delete( $id, 'post_meta' );
		$post = get_post( $id );
		// The guid as it is stored, since filters can't be asked about a post that has gone.
		$ids = [ 'id' => $id, 'guid' => [ 'raw' => $post->guid ?? $guid ] ];
		if ( ! $post || ! self::is_public( $post ) ) {
			return $ids + [ 'status' => 'draft' ];
		}
		clean_object_term_cache( $id, $post->post_type );
		$data = $ids + self::prepared( new WP_REST_Posts_Controller( $post->post_type ), $post, self::FIELDS );
		$meta = wp_array_slice_assoc( get_post_meta( $id ) ?: [], explode( ',', Settings::get( 'meta_keys' ) ) );

		$data += [
			'_embedded' => self::embedded( $post ),
			'meta'      => array_map( 'current', $meta ),
			'site_name' => get_bloginfo( 'name' ),
			'lang'      => self::language(),
		];
		return apply_filters( 'newsrec_post', self::with_access( $data, $post ), $post );
	}

	/** Adds what the site says of a post's access. A paid post's whole text is safe to send. */
	private static function with_access( array $data, WP_Post $post ): array {
		$is_paid = apply_filters( 'newsrec_is_paid', null, $post );
		if ( $is_paid ) {
			$data['content']['raw'] = $post->post_content;
			$data['excerpt']['raw'] = $post->post_excerpt;
		}
		return null === $is_paid ? $data : $data + [ 'access' => $is_paid ? 'paywall' : 'free' ];
	}

	/** Returns the site's language, or nothing where a plug-in gives each post its own. */
	private static function language(): string {
		return defined( 'POLYLANG_VERSION' ) || defined( 'ICL_SITEPRESS_VERSION' ) ? '' : get_locale();
	}

	/** Returns what `_embed` adds. That goes through routes that a site may close, and stops at ten tags. */
	private static function embedded( WP_Post $post ): array {
		$embedded = [ 'author' => [], 'wp:term' => [], 'wp:featuredmedia' => [] ];
		$author   = get_userdata( $post->post_author );
		if ( $author ) {
			$embedded['author'][] = self::prepared( new WP_REST_Users_Controller(), $author, 'id,name' );
		}
		foreach ( array_filter( get_object_taxonomies( $post ), 'is_taxonomy_viewable' ) as $taxonomy ) {
			$controller            = new WP_REST_Terms_Controller( $taxonomy );
			$embedded['wp:term'][] = array_map(
				fn( $term ) => self::prepared( $controller, $term, 'id,name,slug,taxonomy' ),
				array_values( get_the_terms( $post, $taxonomy ) ?: [] )
			);
		}
		$picture = has_post_thumbnail( $post ) ? get_post( get_post_thumbnail_id( $post ) ) : null;
		if ( $picture ) {
			$controller                     = new WP_REST_Attachments_Controller( 'attachment' );
			$embedded['wp:featuredmedia'][] = self::prepared( $controller, $picture, 'id,source_url,alt_text' );
		}
		return $embedded;
	}

	private static function prepared( WP_REST_Controller $controller, object $item, string $fields ): array {
		$request = new WP_REST_Request( 'GET' );
		$request->set_query_params( [ 'context' => 'view', '_fields' => $fields ] );
		return rest_ensure_response( $controller->prepare_item_for_response( $item, $request ) )->get_data();
	}
}
