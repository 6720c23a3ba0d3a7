<?php
/** Removes all that the plug-in stored, on every site of a network. newsrec keeps its articles. */

defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

function newsrec_uninstall(): void {
	global $wpdb;
	$wpdb->query( "DROP TABLE IF EXISTS {$wpdb->prefix}newsrec_queue" );
	array_map( 'delete_option', [ 'newsrec_settings', 'newsrec_status', 'newsrec_due' ] );
	delete_post_meta_by_key( '_newsrec_article' );
}

if ( is_multisite() ) {
	foreach ( get_sites( [ 'fields' => 'ids', 'number' => 0 ] ) as $newsrec_site ) {
		switch_to_blog( $newsrec_site );
		newsrec_uninstall();
		restore_current_blog();
	}
} else {
	newsrec_uninstall();
}
